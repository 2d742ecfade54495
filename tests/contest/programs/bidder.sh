#!/bin/sh
# bidder.sh BID [PREFIX]: a bot for auction.py.
# With PREFIX it adds its process id to PREFIX.ledger in each game, and it stalls once the
# ledger has more lines than the number in PREFIX.quota.
while read -r line; do
    case $line in
    BID)
        echo "bidding $1 as $0" >&2
        if [ "$2" ]; then
            echo $$ >>"$2.ledger"
            [ "$(wc -l <"$2.ledger")" -gt "$(cat "$2.quota")" ] && exec sleep 100
        fi
        ;;
    "STOP turn"*) printf 'START action\n%s\nSTOP action\n' "$1" ;;
    esac
done
