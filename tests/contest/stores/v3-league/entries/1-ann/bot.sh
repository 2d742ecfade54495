#!/bin/sh
# Plays the first legal move, and says whether it can see beyond its own folder.
ls /var >/dev/null 2>&1 && echo free >&2 || echo confined >&2
while read -r word move rest; do
    [ "$word" = LEGAL ] && printf 'START action\n%s\nSTOP action\n' "$move"
done
exit 0
