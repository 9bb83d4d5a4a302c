"""A real Asterisk in a scratch folder, with the module loaded, and the calls placed to it."""

import itertools
import os
import re
import shutil
import socket
import subprocess
import time
from pathlib import Path

from ami import PATIENCE_S, Ami
from audio import MUSIC, silence
from phone import Phone

HERE = Path(__file__).parent
GUIDE = HERE.parents[2] / "docs/asterisk.md"


def until(condition):
    """Polls for something that sends no event."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.2)
    return value


class Pbx:
    def __init__(self, folder, settings):
        assert [name for _, name in socket.if_nameindex()] == ["lo"], "run through ctest, which cuts off the network"
        self.folder = folder
        self.ports = itertools.count(20000, 20)
        self.phones = []
        asterisk = Path(os.environ["VOXCUE_ASTERISK"])
        self.lay_out(asterisk, Path(os.environ["VOXCUE_MODULES"]))
        if settings:
            self.write("voxcue.conf", settings)
        self.command = [asterisk / "asterisk", "-C", folder / "etc/asterisk.conf"]
        with (folder / "console.log").open("w") as console:
            self.process = subprocess.Popen(
                [*self.command, "-f", "-n"],
                stdin=subprocess.DEVNULL,
                stdout=console,
                stderr=console,
                env={**os.environ, "LOCPATH": folder},
            )
        until(lambda: self.process.poll() is not None or (folder / "asterisk.ctl").exists())
        assert "fully booted" in self.cli("core waitfullybooted"), (folder / "console.log").read_text()
        self.ami = Ami()

    def lay_out(self, asterisk, built):
        shutil.copytree(HERE / "etc", self.folder / "etc")
        for name in ["modules", "sounds/en/custom", "keys"]:
            (self.folder / name).mkdir(parents=True)
        for module in [*(asterisk / "modules").iterdir(), *built.glob("*.so")]:
            (self.folder / "modules" / module.name).symlink_to(module)
        (self.folder / "documentation").symlink_to(asterisk / "root/usr/share/asterisk/documentation")
        (self.folder / "moh").symlink_to(MUSIC)
        (self.folder / "sounds/en/custom/analysis-notice.ulaw").write_bytes(silence(0.2))

        kinds = ["varlib", "db", "key", "data", "agi", "spool", "run", "log"]
        places = "".join(f"ast{kind}dir = {self.folder}\n" for kind in kinds)
        places += f"astetcdir = {self.folder}/etc\nastmoddir = {self.folder}/modules\n"
        self.write("asterisk.conf", f"[directories]\n{places}[options]\nentityid = 02:00:00:00:00:01\n")
        for name in ["acl", "ccss", "cel", "features", "indications", "queuerules", "stasis", "udptl"]:
            self.write(f"{name}.conf", "")
        # The guide's own examples are under test: each block that opens with a file's name.
        for name, text in re.findall(r"```ini\n; (\S+)\n(.*?)```", GUIDE.read_text(), re.DOTALL):
            self.write(f"guide-{name}", text)

    def write(self, name, text):
        (self.folder / "etc" / name).write_text(text)

    def cli(self, line):
        return subprocess.run([*self.command, "-rx", line], capture_output=True, text=True, timeout=PATIENCE_S).stdout

    def ask(self, line):
        """Quicker than `cli`, but AMI refuses some commands."""
        return self.ami.action("Command", Command=line)["Output"]

    def status(self):
        return dict(re.findall(r"^([^:\n]+): +(.*)$", self.ask("voxcue show status"), re.MULTILINE))

    def log(self):
        return (self.folder / "messages").read_text(errors="replace")

    def phone(self, *arguments, **options):
        self.phones.append(Phone(self.folder, *arguments, **options))
        return self.phones[-1]

    def dial(self, extension, audio, *, agent=None, sipp=(), **options):
        """Starts a phone that calls `extension`. The dialplan finds its agent, who says `agent`, ten ports up."""
        port = next(self.ports)
        if agent:
            self.phone(port + 10, "agent", agent, [], calls=options.get("calls", 1))
            until(lambda: f":{port + 10:04X} " in Path("/proc/net/udp").read_text())
        return self.phone(port, "caller", audio, ["-s", extension, *sipp, "127.0.0.1:5060"], **options)

    def call(self, *arguments, **options):
        return Call(self.ami, self.dial(*arguments, **options))

    def stop(self):
        """Shuts Asterisk down and returns its exit status."""
        try:
            self.cli("core stop now")
            return self.process.wait(timeout=PATIENCE_S)
        finally:
            for process in [self.process, *(phone.process for phone in self.phones)]:
                process.kill()
                process.wait()


class Call:
    """The caller's channel, as AMI shows it."""

    def __init__(self, ami, phone):
        self.ami, self.phone = ami, phone
        created = ami.wait(Event="Newchannel", CallerIDNum=phone.number)
        self.channel, self.uniqueid = created["Channel"], created["Uniqueid"]

    def wait(self, event, count=1, **fields):
        return self.ami.wait(count, Event=event, Uniqueid=self.uniqueid, **fields)

    def seen(self, event, **fields):
        return self.ami.seen(Event=event, Uniqueid=self.uniqueid, **fields)

    def reaches(self, mark):
        return self.wait("UserEvent", UserEvent=mark)

    def passed(self, mark):
        return bool(self.seen("UserEvent", UserEvent=mark))

    def action(self, name, **fields):
        return self.ami.action(name, Channel=self.channel, **fields)

    def read(self, name):
        return self.action("Getvar", Variable=f"VOXCUE({name})")["Value"]

    def summary(self):
        """Lets the call run to its end."""
        self.phone.wait()
        self.wait("Hangup")
        return self.wait("VoxcueSummary")

    def hang_up(self):
        self.action("Hangup")
        return self.summary()
