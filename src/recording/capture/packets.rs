//! The TCP segments in a capture file, in the order they were captured.

use std::io::{self, Read};
use std::net::{IpAddr, SocketAddr};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use etherparse::{LaxNetSlice, LaxSlicedPacket, TransportSlice};
use pcap_parser::traits::{PcapNGPacketBlock, PcapReaderIterator};
use pcap_parser::{Block, LegacyPcapBlock, Linktype, PcapBlockOwned, PcapError};

use crate::recording::Fault;

/// Four times the largest packet that `tcpdump` saves.
const BUFFER_SIZE: usize = 1 << 20;
const PCAP_HEADER_SIZE: usize = 24;
const MOST_INTERFACES: usize = 1 << 16;

/// One direction of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Flow {
    pub from: SocketAddr,
    pub to: SocketAddr,
}

impl Flow {
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }
}

pub struct Segment {
    pub flow: Flow,
    /// The sequence number of the payload's first byte.
    pub sequence: u32,
    pub payload: Vec<u8>,
    /// Counted from 1, as Wireshark does.
    pub packet: u64,
    /// When it was captured, since 1970.
    pub time: Option<Duration>,
}

impl Segment {
    /// The memory that it takes to keep.
    pub fn weight(&self) -> usize {
        size_of::<Self>() + self.payload.len()
    }
}

#[derive(Clone, Copy)]
struct Interface {
    link: Linktype,
    ticks_per_second: u64,
}

impl Interface {
    fn time(self, ticks: u64) -> Option<Duration> {
        let nanos =
            (u128::from(ticks) * 1_000_000_000).checked_div(self.ticks_per_second.into())?;
        nanos.try_into().ok().map(Duration::from_nanos)
    }
}

pub struct Segments {
    reader: Option<Box<dyn PcapReaderIterator + Send>>,
    read_errors: Receiver<io::Error>,
    interfaces: Vec<Interface>,
    packets_read: u64,
    /// Why the segments ended before the file did.
    pub fault: Option<Fault>,
}

impl Segments {
    pub fn open(source: impl Read + Send + 'static) -> Result<Self, Fault> {
        let (errors, read_errors) = channel();
        let reader = pcap_parser::create_reader(BUFFER_SIZE, ErrorKeepingReader { source, errors })
            .map_err(|_| Fault::damaged("the capture's header", "it is cut off or garbled"))?;
        let interfaces = Vec::new();
        Ok(Self { reader: Some(reader), read_errors, interfaces, packets_read: 0, fault: None })
    }

    /// Reads one block of the file, which may or may not hold a segment.
    fn read_block(&mut self, reader: &mut dyn PcapReaderIterator) -> Result<Option<Segment>, Stop> {
        let (length, block) = match reader.next() {
            Ok(found) => found,
            Err(PcapError::Incomplete(_)) => {
                return reader.refill().map(|()| None).map_err(|_| Stop::Garbled);
            }
            Err(PcapError::Eof) => return Err(Stop::End),
            Err(PcapError::UnexpectedEof) => return Err(Stop::CutOff),
            Err(_) => return Err(Stop::Garbled),
        };
        // Where two pcap files were joined, the second's header reads as an empty packet.
        if let PcapBlockOwned::Legacy(packet @ LegacyPcapBlock { caplen: 0, .. }) = &block
            && super::is_capture(&packet.ts_sec.to_le_bytes())
        {
            reader.consume_noshift(PCAP_HEADER_SIZE);
            return Ok(None);
        }
        let segment = self.packet_in(&block).and_then(|(interface, ticks, packet)| {
            self.packets_read += 1;
            let interface = self.interfaces.get(interface)?;
            let time = ticks.and_then(|ticks| interface.time(ticks));
            dissect(interface.link, packet, self.packets_read, time)
        });
        reader.consume_noshift(length);
        Ok(segment)
    }

    /// A block's interface number, time stamp and packet. Other blocks say what the interfaces are.
    fn packet_in<'a>(
        &mut self,
        block: &'a PcapBlockOwned,
    ) -> Option<(usize, Option<u64>, &'a [u8])> {
        use PcapBlockOwned::{Legacy, LegacyHeader, NG};
        match block {
            Legacy(packet) => {
                let seconds = u64::from(packet.ts_sec) * self.interfaces.first()?.ticks_per_second;
                return Some((0, Some(seconds + u64::from(packet.ts_usec)), packet.data));
            }
            NG(Block::SimplePacket(packet)) => return Some((0, None, packet.packet_data())),
            NG(Block::EnhancedPacket(packet)) => {
                let ticks = u64::from(packet.ts_high) << 32 | u64::from(packet.ts_low);
                return Some((packet.if_id as usize, Some(ticks), packet.packet_data()));
            }
            LegacyHeader(header) => self.interfaces.push(Interface {
                link: header.network,
                ticks_per_second: 10_u64.pow(if header.is_nanosecond_precision() { 9 } else { 6 }),
            }),
            NG(Block::InterfaceDescription(interface)) => self.interfaces.push(Interface {
                link: interface.linktype,
                ticks_per_second: ticks_per_second(interface.if_tsresol),
            }),
            NG(Block::SectionHeader(_)) => self.interfaces.clear(),
            NG(_) => {}
        }
        self.interfaces.truncate(MOST_INTERFACES);
        None
    }
}

/// Decodes pcapng's `if_tsresol`: a power of ten or, with the top bit set, of two.
fn ticks_per_second(resolution: u8) -> u64 {
    let base: u64 = if resolution < 0x80 { 10 } else { 2 };
    base.saturating_pow((resolution & 0x7f).into())
}

enum Stop {
    End,
    CutOff,
    Garbled,
}

impl Iterator for Segments {
    type Item = Segment;

    fn next(&mut self) -> Option<Segment> {
        let mut reader = self.reader.take()?;
        let stop = loop {
            match self.read_block(&mut *reader) {
                Ok(None) => {}
                Ok(segment) => {
                    self.reader = Some(reader);
                    return segment;
                }
                Err(stop) => break stop,
            }
        };
        let place = format!("packet {}", self.packets_read + 1);
        self.fault = match (self.read_errors.try_recv(), stop) {
            (Ok(error), _) => Some(Fault::unreadable(place, error)),
            (_, Stop::End) => None,
            (_, Stop::CutOff) => Some(Fault::damaged(place, "it is cut off")),
            (_, Stop::Garbled) => Some(Fault::damaged(place, "it is garbled")),
        };
        None
    }
}

/// Passes a failed read's error round the parser, which would drop it.
struct ErrorKeepingReader<R> {
    source: R,
    errors: Sender<io::Error>,
}

impl<R: Read> Read for ErrorKeepingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read(buffer).map_err(|error| {
            let kind = error.kind();
            let _ = self.errors.send(error);
            kind.into()
        })
    }
}

/// The segment in a packet, unless it says nothing about a stream's bytes.
fn dissect(link: Linktype, packet: &[u8], number: u64, time: Option<Duration>) -> Option<Segment> {
    let ip_after = |header_size| LaxSlicedPacket::from_ip(packet.get(header_size..)?).ok();
    let layers = match link {
        Linktype::ETHERNET => LaxSlicedPacket::from_ethernet(packet).ok(),
        Linktype::NULL | Linktype::LOOP => ip_after(4),
        Linktype::LINUX_SLL => ip_after(16),
        Linktype::LINUX_SLL2 => ip_after(20),
        _ => ip_after(0),
    }?;
    let (from, to): (IpAddr, IpAddr) = match layers.net? {
        LaxNetSlice::Ipv4(ip) => (ip.header().source().into(), ip.header().destination().into()),
        LaxNetSlice::Ipv6(ip) => (ip.header().source().into(), ip.header().destination().into()),
        _ => return None,
    };
    let TransportSlice::Tcp(tcp) = layers.transport? else { return None };
    let (from, to) = ((from, tcp.source_port()).into(), (to, tcp.destination_port()).into());
    (tcp.syn() || tcp.fin() || !tcp.rst() && !tcp.payload().is_empty()).then(|| Segment {
        flow: Flow { from, to },
        sequence: tcp.sequence_number().wrapping_add(tcp.syn().into()),
        payload: tcp.payload().to_vec(),
        packet: number,
        time,
    })
}
