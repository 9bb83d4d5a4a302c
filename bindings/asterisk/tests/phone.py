"""SIP phones on loopback: sipp, playing G.711 RTP from a capture file."""

import struct
import subprocess
from pathlib import Path

from audio import RATE_HZ, seconds_of, to_wideband

SCENARIOS = Path(__file__).parent / "sipp"
PACKET_SAMPLES = 160
PCMU, L16 = 0, 118  # payload types, as in caller.xml
ETHERNET_IPV4 = bytes(12) + b"\x08\x00"
LOOPBACK = bytes([127, 0, 0, 1])


def capture(audio, sent=lambda seconds: True, wideband=range(0)):
    """A pcap of the 20 ms packets at the times that `sent` accepts, at 16 kHz in the `wideband` seconds."""
    linear = to_wideband(audio) if wideband else None
    records = [struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 1)]
    for number, start in enumerate(range(0, len(audio), PACKET_SAMPLES)):
        if not sent(start / RATE_HZ):
            continue
        kind, stamp, payload = PCMU, RATE_HZ + start, audio[start : start + PACKET_SAMPLES]
        if start // RATE_HZ in wideband:
            kind, stamp, payload = L16, 2 * stamp, linear[4 * start : 4 * (start + PACKET_SAMPLES)]
        rtp = struct.pack(">BBHII", 0x80, kind, number + 1, stamp, 1) + payload
        udp = struct.pack(">HHHH", 0, 0, 8 + len(rtp), 0) + rtp  # sipp fills in the ports
        ip = struct.pack(">BBHIBBH", 0x45, 0, 20 + len(udp), 0, 64, 17, 0) + 2 * LOOPBACK + udp
        frame = ETHERNET_IPV4 + ip
        second, microsecond = divmod(1_000_000 + start * 1_000_000 // RATE_HZ, 1_000_000)
        records.append(struct.pack("<IIII", second, microsecond, len(frame), len(frame)) + frame)
    return b"".join(records)


class Phone:
    """One sipp process. It owns the ten ports from `port`, and its number is that port."""

    def __init__(self, folder, port, scenario, audio, arguments, *, seconds=None, calls=1, **packets):
        self.number = str(port)
        self.folder = folder / f"phone-{port}"
        self.folder.mkdir()
        (self.folder / "audio.pcap").write_bytes(capture(audio, **packets))
        milliseconds = round(1000 * (seconds or seconds_of(audio) + 1))
        text = (SCENARIOS / f"{scenario}.xml").read_text().replace("@MILLISECONDS@", str(milliseconds))
        (self.folder / "scenario.xml").write_text(text)
        command = ["sipp", "-sf", "scenario.xml", "-nostdin", "-trace_err", "-m", calls, "-aa"]
        command += ["-i", "127.0.0.1", "-mi", "127.0.0.1", "-ci", "127.0.0.1", "-p", port, "-cp", port + 1]
        command += ["-mp", port + 2, "-timer_resol", 20, *arguments]
        with (self.folder / "screen.log").open("w") as log:
            self.process = subprocess.Popen(list(map(str, command)), cwd=self.folder, stdout=log, stderr=log)

    def wait(self):
        """Waits until every call has ended, and requires that each followed the scenario."""
        status = self.process.wait(timeout=120)
        assert status == 0, "\n".join(log.read_text(errors="replace")[-2000:] for log in self.folder.glob("*.log"))
