{$mode objfpc}{$H+}
uses SysUtils;

function Deep(n: integer): integer;
begin
  if n = 0 then Result := 0 else Result := Deep(n - 1) + 1;
end;

var
  what, word: string;
  x: double;
  kept: array[1..140] of string;
  huge: array of byte;
  i, characters: integer;
  f: text;

begin
  readln(what);
  readln(word);
  readln(x);
  for i := 1 to length(word) do if ord(word[i]) and $C0 <> $80 then inc(characters);
  if what = 'throw' then raise Exception.Create('boom');
  case what of
    'accents': what := Format('%s %d %.1f', [word, characters, 2 * x]);
    'file': begin assign(f, 'input.txt'); reset(f); readln(f, what) end;
    'deep': Deep(200000);
    'garbage': for i := 1 to 300 do kept[1] := StringOfChar('x', 1 shl 20);
    'fits': kept[1] := StringOfChar('x', 72 shl 20);
    'creep': for i := 1 to 140 do kept[i] := StringOfChar('x', 1 shl 20);
    'huge': SetLength(huge, int64(1) shl 40);
    'flood': while true do writeln(StringOfChar(' ', 999));
    'bulk': begin write(StringOfChar(' ', 2000000)); write(stderr, StringOfChar(' ', 9000000)) end;
    'idle': Sleep(600000);
  end;
  writeln(what);
  halt(ord(what = 'exit'));
end.
