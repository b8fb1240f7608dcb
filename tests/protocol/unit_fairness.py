from checks import equal
from protocol.link import Link
from protocol.links import Links


class Stream:
    def __init__(self, data, buffered):
        self.data, self.buffered = data, buffered

    def holds(self):
        return self.buffered and bool(self.data)

    def read(self, count):
        byte, self.data = self.data[:1], self.data[1:]
        return byte

    def write(self, data):
        return len(data)


class Poller:
    def __init__(self, streams):
        self.streams = streams

    def ipoll(self, ms):
        return [(each, 1) for each in self.streams if each.data and not each.buffered]


def test_a_flood_on_one_link_does_not_hold_back_a_halt_on_the_other():
    for case in range(8):
        halting = case & 1
        texts = [b"halt\n" if at == halting else b"0" * 500 for at in (0, 1)]
        streams = [Stream(texts[at], bool(case >> at & 2)) for at in (0, 1)]
        links = Links()
        links.all, links.poller = [Link(each, each, each) for each in streams], Poller(streams)
        for link in links.all:
            link.rx_buffer = link.source
        equal(links.read(0, False), links.all[halting])
        assert len(streams[1 - halting].data) >= 495
