"""A new-style CodinGame referee, with the rules of referee.py. It starts and times the bots.

Its first argument is how it takes a seed: `data`, `flag` or `ignored`. With `hangs` it never ends,
with `silent` it gives no scores, with `nolog` it only prints them, and with `zero-sum` the loser
gets -1. `dies` and `scores` add a tooltip for that loser, in the last round or the first. With
`crashes` it fails when a bot is silent in round 2, and with `breaks` it fails then by itself,
after it has ended the bots' input and they have gone.
"""

import json
import select
import subprocess
import sys
import time

habit, words = sys.argv[1], dict(zip(sys.argv[2::2], sys.argv[3::2], strict=True))
if ("-d" if habit == "flag" else "-seed") in words:
    sys.exit("Unrecognized option")
seed = 7 if habit == "ignored" else words.get("-seed") or words["-d"].removeprefix("seed=")
pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
bots = [subprocess.Popen(words[f"-p{n}"].split(" "), bufsize=0, **pipes) for n in (1, 2)]
if habit == "hangs":
    time.sleep(99)
log = {name: {"0": [None], "1": [None]} for name in ("outputs", "errors")}
log |= {"summaries": [""], "tooltips": [], "uinput": [f"seed={seed}\n"]}
scores = [0, 0]


def read(pipe, seconds):
    return pipe.read(4096).decode() or None if select.select([pipe], [], [], seconds)[0] else None


def ask(seat):
    try:
        bots[seat].stdin.write(f"DEAL {seed}\n".encode())
    except BrokenPipeError:
        time.sleep(0.1)
    output = read(bots[seat].stdout, 3)
    for name, text in ("outputs", output), ("errors", read(bots[seat].stderr, 0)):
        log[name][str(seat)].append(text)
        log[name][str(1 - seat)].append(None)
    log["summaries"].append(f"${seat} was asked")
    if output and output[0].isdigit():
        return int(output.split()[0])
    text = f"${seat} gave nonsense" if output else "Timeout!"
    log["tooltips"].append({"turn": len(log["summaries"]) - seat, "text": text, "event": seat})
    scores[seat] = -1
    return None


for turn in range(3):
    numbers = [ask(0), ask(1)]
    if turn == 1 and (habit == "breaks" or (habit == "crashes" and None in numbers)):
        print("ERROR no such square")
        for bot in bots if habit == "breaks" else ():
            bot.communicate()
        sys.exit(1)
    if None in numbers:
        break
    scores = [have + (number == max(numbers)) for have, number in zip(scores, numbers, strict=True)]
if habit in ("zero-sum", "dies", "scores"):
    scores = [1, -1]
if tooltip := {"dies": (6, "$1 died"), "scores": (2, "$1 found a coin")}.get(habit):
    log["tooltips"].append({"turn": tooltip[0], "text": tooltip[1], "event": 1})
if habit not in ("silent", "nolog"):
    with open(words["-l"], "w") as file:
        json.dump(log | {"scores": dict(enumerate(scores))}, file)
if habit != "silent":
    print("League level: 4.", *scores, f"seed={seed}", sep="\n")
for bot in bots:
    bot.terminate()
