"""An old-style CodinGame referee: three rounds, in which the higher number takes a point.

Its argument gives it a habit of the real ones: `unseeded` takes any second line for a move, and
`careless` takes a seed and ignores it; `slow` may come first.
`complains` blames a bot on stderr, and `beats` says there that one lost. `crashes`, `hangs` and
`babbles` are what it does on an empty line. An argument that starts with # is printed in place of
the result.
"""

import random
import sys
import time

habit = "".join(sys.argv[1:])
first = input()
rng = random.Random()
if first.startswith("###Seed") and not habit.endswith("unseeded"):
    rng.seed(None if habit == "careless" else int(first.split()[1]))
    first = input()
seats = range(int(first.split()[1]) if first.startswith("###Start") else 2)
for seat in seats:
    print(f"###Input {seat}\nROUNDS 3")
points = [0 for _ in seats]
for _ in range(3):
    deal, numbers = rng.randrange(10**9), []
    for seat in seats:
        print(f"###Input {seat}\nDEAL {deal}\n###Output {seat} 2", flush=True)
        number, _comment = input(), input()
        if not number and habit in ("crashes", "hangs", "babbles"):
            print("###What" * (habit == "babbles"), flush=True)
            time.sleep(99 * (habit != "crashes"))
            sys.exit("no number")
        time.sleep(0.5 * habit.startswith("slow"))
        numbers.append(int(number) if number.isdigit() else 99)  # so a bot that fails would win
    points = [have + (number == max(numbers)) for have, number in zip(points, numbers, strict=True)]
places = [
    "".join(str(seat) for seat in seats if points[seat] == level)
    for level in sorted(set(points), reverse=True)
]
if habit == "complains":
    print("###Error 1 too low", file=sys.stderr, flush=True)
if habit == "beats":
    print("###Error 1 Lost no lives left", file=sys.stderr, flush=True)
print(habit if habit.startswith("#") else f"###End {' '.join(places)}", flush=True)
sys.exit(1)  # as some real ones do, after a sound result
