use strict;
use open qw(:std :utf8);

sub deep { $_[0] ? deep($_[0] - 1) + 1 : 0 }

chomp(my ($what, $word, $x) = <STDIN>);
my ($mib, @kept) = 1 << 20;
$what = sprintf '%s %d %.1f', $word, length $word, 2 * $x if $what eq 'accents';
if ($what eq 'file') { open my $file, '<', 'input.txt'; chomp($what = <$file>) }
deep(200000) if $what eq 'deep';
if ($what eq 'garbage') { @kept = ('x' x $mib) for 1 .. 300 }
$kept[0] = 'x' x (72 * $mib) if $what eq 'fits';
if ($what eq 'creep') { push @kept, 'x' x $mib for 1 .. 140 }
$kept[0] = 'x' x ($mib * $mib) if $what eq 'huge';
warn 'a warning is not the error';
eval { die 'nor is this' };
die "boom\n" if $what eq 'throw';
print ' ' x 999 while $what eq 'flood';
if ($what eq 'bulk') { print ' ' x (2 * $mib); print STDERR ' ' x (9 * $mib) }
sleep 600 if $what eq 'idle';
print "$what\n";
exit($what eq 'exit');
