#!/bin/sh
# honest.sh STRIDE: a u3t frames bot whose every move follows from the turns that it was shown.
stride=$1 count=0
while read -r word rest; do
    case $word in
    LEGAL)
        set -- $rest
        count=$((count + stride))
        shift $((count % $#))
        printf 'START action\n%s\nSTOP action\n' "$1"
        ;;
    esac
done
