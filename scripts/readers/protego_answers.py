"""Reads [{text, questions: [[agent, url]]}] on standard input, and writes Protego's version and answers."""

import json
import sys
from importlib.metadata import version

from protego import Protego

answers = []
for trial in json.load(sys.stdin.buffer):
    robots = Protego.parse(trial["text"])
    answers.append([robots.can_fetch(url, agent) for agent, url in trial["questions"]])
json.dump({"version": version("protego"), "answers": answers}, sys.stdout)
