"""A client of the Asterisk Manager Interface that keeps every message, for use from many threads."""

import itertools
import socket
import threading

PATIENCE_S = 90  # only a failing test waits this long


class Ami:
    def __init__(self):
        self.messages = []
        self.arrived = threading.Condition()
        self.ids = itertools.count()
        self.socket = socket.create_connection(("127.0.0.1", 5038))
        threading.Thread(target=self.read, daemon=True).start()
        assert self.action("Login", Username="test", Secret="test")["Response"] == "Success"

    def read(self):
        # A lone CR or LF ends a line too, as it would in the laxest client.
        with self.socket.makefile(errors="replace") as lines:
            next(lines)
            message = {}
            for line in lines:
                if line != "\n":
                    key, _, value = line[:-1].partition(": ")
                    message[key] = f"{message[key]}\n{value}" if key in message else value
                    continue
                with self.arrived:
                    self.messages.append(message)
                    self.arrived.notify_all()
                message = {}

    def seen(self, start=0, **fields):
        return [message for message in self.messages[start:] if fields.items() <= message.items()]

    def wait(self, count=1, **fields):
        """The `count`th message, past or future, that has these fields."""
        found, start = [], 0

        def enough():
            nonlocal start
            found.extend(self.seen(start, **fields))
            start = len(self.messages)
            return len(found) >= count

        with self.arrived:
            assert self.arrived.wait_for(enough, PATIENCE_S), f"{len(found)} of {count} messages with {fields}"
        return found[count - 1]

    def action(self, name, **fields):
        fields = {"Action": name, "ActionID": str(next(self.ids)), **fields}
        self.socket.sendall("".join(f"{key}: {value}\r\n" for key, value in fields.items()).encode() + b"\r\n")
        return self.wait(ActionID=fields["ActionID"])
