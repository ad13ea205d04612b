let rec deep n = if n = 0 then 0 else deep (n - 1) + 1
let kept = ref []
let block mib = Bytes.make (mib lsl 20) 'x'
let characters word = List.length (List.filter (fun c -> Char.code c land 0xC0 <> 0x80) (List.of_seq (String.to_seq word)))

let () =
  let what, word, x = Scanf.scanf " %s %s %f" (fun a b c -> (a, b, c)) in
  (match what with
  | "deep" -> assert (deep 200000 = 200000)
  | "garbage" -> for _ = 1 to 300 do kept := [ block 1 ] done
  | "fits" -> kept := [ block 72 ]
  | "creep" -> for _ = 1 to 140 do kept := block 1 :: !kept done
  | "huge" -> kept := [ block 1000000 ]
  | "throw" -> failwith "boom"
  | "flood" -> while true do print_string (String.make 999 ' ') done
  | "bulk" -> print_string (String.make 2000000 ' '); prerr_string (String.make 9000000 ' ')
  | "idle" -> Unix.sleep 600
  | _ -> ());
  print_endline
    (match what with
    | "accents" -> Printf.sprintf "%s %d %.1f" word (characters word) (2. *. x)
    | "file" -> input_line (open_in "input.txt")
    | _ -> what);
  exit (if what = "exit" then 1 else 0)
