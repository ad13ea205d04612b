;;; Loads a program as sbcl --script does. An error ends it with one line that has its
;;; place, which SBCL knows only as the number of a form.
(defpackage :gavel (:use :cl))
(in-package :gavel)

;; Compiling this file would cost every run more than most programs take.
(setf sb-ext:*evaluator-mode* :interpret)

(defun line-at (file position)
  (with-open-file (in file :element-type '(unsigned-byte 8))
    (1+ (loop repeat position count (eql (read-byte in nil) 10)))))

(defun report (file position control &rest arguments)
  (finish-output)
  (let ((message (let ((*print-length* 10) (*print-level* 3) (*print-pretty* nil) (*package* (find-package :cl-user)))
                   (apply #'format nil control arguments))))
    (format *error-output* "~&~@[~{~a:~d: ~}~]~a~%"
            (and position (list (sb-ext:native-namestring (enough-namestring file (truename "."))) (line-at file position)))
            (substitute #\Space #\Newline message)))
  (finish-output *error-output*)
  (sb-ext:exit :code 1 :abort t))

(defun report-syntax (file position condition)
  (report file position "syntax error: ~?"
          (if (typep condition 'simple-condition) (simple-condition-format-control condition) "this form is never closed")
          (and (typep condition 'simple-condition) (simple-condition-format-arguments condition))))

(defun next-form (in)
  (loop while (eql (peek-char t in nil) #\;) do (read-line in nil))
  (and (peek-char t in nil) (file-position in)))

(defun check-syntax (file)
  "Finds unmatched parentheses and quotes before any form runs."
  (with-open-file (in file :external-format :latin-1)
    (loop with *read-suppress* = t
          for start = (next-form in)
          while start
          do (handler-case (read in nil)
               (end-of-file (condition) (report-syntax file start condition))
               (reader-error (condition) (report-syntax file (1- (file-position in)) condition))))))

(defun form-position (file index number)
  "Returns where a numbered subform of a top-level form starts."
  (let ((*readtable* (copy-readtable))
        (read-list (get-macro-character #\())
        (starts (make-hash-table :test 'eq)))
    (set-macro-character #\( (lambda (in char)
                               (let* ((start (file-position in)) (form (funcall read-list in char)))
                                 (setf (gethash form starts) start)
                                 form)))
    (with-open-file (in file)
      (let ((form (loop repeat index do (read in) finally (return (read in)))))
        (loop for step in (rest (reverse (rest (aref (sb-di:form-number-translations form 0) number))))
              do (setf form (nth step form)))
        (gethash form starts)))))

(defun innermost-place ()
  (loop for frame = (sb-di:top-frame) then (sb-di:frame-down frame)
        while frame
        do (ignore-errors
            (let* ((location (sb-di:frame-code-location frame))
                   (file (sb-di:debug-source-namestring (sb-di:code-location-debug-source location))))
              (unless (or (search "SYS:" file) (search "gavel_driver" file))
                (return (values file (form-position file (sb-di:code-location-toplevel-form-offset location)
                                                    (sb-di:code-location-form-number location)))))))
        ;; A simple top-level form runs without a frame of its own.
        finally (return (ignore-errors
                         (values *load-truename* (form-position *load-truename* (symbol-value (find-symbol "*EVAL-TLF-INDEX*" :sb-impl)) 0))))))

(defun fail (condition hook)
  (declare (ignore hook))
  (setf sb-ext:*evaluator-mode* :interpret)
  (when (typep condition 'sb-c::input-error-in-load)
    (report-syntax *load-truename* (1- (file-position (stream-error-stream condition))) (sb-int:encapsulated-condition condition)))
  (multiple-value-bind (file position) (innermost-place)
    (report file position "unhandled ~a: ~a" (type-of condition) (if (typep condition 'storage-condition) "no room is left" condition))))

(let ((file (sb-ext:parse-native-namestring (pop (rest sb-ext:*posix-argv*))))
      (*package* (find-package :cl-user))
      (sb-ext:*invoke-debugger-hook* #'fail))
  (check-syntax file)
  (push :online-judge *features*)
  (setf sb-ext:*evaluator-mode* :compile)
  ;; A script would end in silence, and with success, at the end of its input.
  (handler-bind ((stream-error (lambda (condition) (fail condition nil))))
    (load file :external-format '(:utf-8 :replacement #\?))))
