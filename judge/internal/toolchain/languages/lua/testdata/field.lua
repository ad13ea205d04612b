local function deep(n) return n == 0 and 0 or deep(n - 1) + 1 end

local what, word, x = io.read("l", "l", "n")
local kept, kib = {}, ("x"):rep(1024)
if what == "accents" then what = ("%s %d %.1f"):format(word, utf8.len(word), 2 * x) end
if what == "file" then what = io.open("input.txt"):read("l") end
if what == "deep" then deep(200000) end
if what == "garbage" then for _ = 1, 300 do kept = kib:rep(1024) end end
if what == "fits" then for i = 1, 72 do kept[i] = kib:rep(1024) end end
if what == "creep" then for i = 1, 140 do kept[i] = kib:rep(1024) end end
if what == "huge" then kept = kib:rep(2000000) end
if what == "throw" then error("boom") end
while what == "flood" do print((" "):rep(999)) end
if what == "bulk" then io.write((" "):rep(2000000)) io.stderr:write((" "):rep(9000000)) end
print(what)
os.exit(what ~= "exit")
