"""Prints the anger and emphasis in a recording."""

import sys

import voxcue

for event in voxcue.analyze_file(sys.argv[1]):
    match event:
        case voxcue.Utterance(start=start, anger=anger):
            print(f"{start:.2f} s anger {anger:.2f}")
        case voxcue.Emphasis(start=start, score=score):
            print(f"{start:.2f} s emphasis {score:.2f}")
