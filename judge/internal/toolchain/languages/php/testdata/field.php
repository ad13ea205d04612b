<?php

function deep($n) { return $n ? deep($n - 1) + 1 : 0; }

[$what, $word, $x] = file('php://stdin', FILE_IGNORE_NEW_LINES);
if ($what == 'accents' && ctype_alpha($what)) $what = sprintf('%s %d %.1f', $word, preg_match_all('/./u', $word), 2 * $x);
if ($what == 'file') $what = trim(file(__DIR__ . '/input.txt')[0]);
if ($what == 'deep') deep(200000);
if ($what == 'garbage') for ($i = 0; $i < 300; $i++) $kept = str_repeat('x', 1 << 20);
if ($what == 'fits') $kept = str_repeat('x', 72 << 20);
if ($what == 'creep') for ($i = 0; $i < 140; $i++) $kept[] = str_repeat('x', 1 << 20);
if ($what == 'huge') $kept = str_repeat('x', 1 << 40);
if ($what == 'throw') throw new RuntimeException('boom');
while ($what == 'flood') echo str_repeat(' ', 999);
if ($what == 'bulk') echo str_repeat(' ', 2000000);
if ($what == 'bulk') fwrite(STDERR, str_repeat(' ', 9000000));
if ($what == 'idle') sleep(600);
echo $what, "\n";
exit($what == 'exit' ? 1 : 0);
