# Marks the message of an uncaught die, which looks just like a warning, and gives it a place.
package gavel_driver;

use strict;

$SIG{__DIE__} = sub {
    my ($error) = @_;
    return if $^S // 1;    # An eval will catch it, or code is being parsed.
    my (undef, $file, $line) = caller;
    chomp(my $message = "$error");
    $message .= " at $file line $line." if $message !~ / line \d+/;
    die "died: $message\n";
};

1;
