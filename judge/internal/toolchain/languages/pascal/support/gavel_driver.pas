{ SysUtils turns "Runtime error 200" into "Division by zero". Used from here, it adds no names to the program. }
unit gavel_driver;

interface

implementation

uses SysUtils;

end.
