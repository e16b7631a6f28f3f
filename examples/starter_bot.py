"""A small bot to start from: depth-first search, with dead reckoning to steer.

    mazebot bench --mazes 20 --rooms 10 --exec 'python3 examples/starter_bot.py {port}'

docs/protocol.md describes the game. This bot needs exact moves, and looks only at the four
cells beside it: it would spend far fewer keys if it kept a map of all that the GPS box shows.
"""

import math
import re
import socket
import sys
from dataclasses import dataclass
from typing import TextIO

Cell = tuple[int, int]
STEP = TURN = 0.25  # cells, radians
WALLS = "█▀▄"  # all else is floor: a blank, the arrow, `s` and `e`


@dataclass
class Pose:
    x: float
    y: float
    heading: float = 0.0  # radians clockwise from east

    def walk_to(self, cell: Cell) -> str:
        """Goes near the middle of a neighbouring cell, and returns the keys that do so."""
        keys, x, y = "", cell[0] + 0.5, cell[1] + 0.5
        while math.hypot(x - self.x, y - self.y) > STEP:
            off = math.remainder(math.atan2(y - self.y, x - self.x) - self.heading, math.tau)
            if abs(off) > TURN:
                keys += "d" if off > 0 else "a"
                self.heading += math.copysign(TURN, off)
            else:
                keys += "w"
                self.x += STEP * math.cos(self.heading)
                self.y += STEP * math.sin(self.heading)
        return keys


def read_frame(game: TextIO) -> list[str]:
    """The 14 rows of the next frame, without escape sequences. Ends the program on a win."""
    rows: list[str] = []
    for line in game:
        if "You saved Christmas" in line:
            print(game.readline(), end="")
            sys.exit()
        rows.append(re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", line))
        if len(rows) == 14:
            return rows
    sys.exit("the game closed the connection")


def cell_in(row: str) -> Cell:
    x, y = re.findall(r"\d+", row)
    return int(x), int(y)


def floor_beside(frame: list[str]) -> list[Cell]:
    x, y = cell_in(frame[11])
    ways = [(1, 0), (0, 1), (-1, 0), (0, -1)]
    # The player is drawn in row 6, column 10.
    return [(x + dx, y + dy) for dx, dy in ways if frame[6 + dy][10 + dx] not in WALLS]


def play(server: socket.socket, game: TextIO) -> None:
    # At 19 by 14, a frame is the GPS box alone.
    for prompt, answer in [("width: ", b"19\n"), ("height: ", b"14\n")]:
        text = ""
        while not text.endswith(prompt):
            text += game.read(1) or sys.exit("the game closed the connection")
        server.sendall(answer)

    frame = read_frame(game)
    start, goal = cell_in(frame[11]), cell_in(frame[12])
    pose, path, visited = Pose(start[0] + 0.5, start[1] + 0.5), [start], {start}
    while True:
        if untried := [cell for cell in floor_beside(frame) if cell not in visited]:
            path.append(min(untried, key=lambda cell: math.dist(cell, goal)))
            visited.add(path[-1])
        elif len(path) > 1:
            path.pop()
        else:
            sys.exit("there is no route to the exit")
        keys = pose.walk_to(path[-1])
        server.sendall(keys.encode())
        for _ in keys:
            frame = read_frame(game)


if __name__ == "__main__":
    with socket.create_connection(("127.0.0.1", int(sys.argv[1]))) as connection:
        play(connection, connection.makefile(encoding="utf-8"))
