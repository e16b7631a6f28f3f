//! The TCP segments in a pcap or pcapng file, in the order in which they were captured.

use std::collections::HashMap;
use std::io::{self, ErrorKind, Read};
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use etherparse::LaxNetSlice::{Ipv4, Ipv6};
use etherparse::{LaxSlicedPacket, TransportSlice};
use pcap_parser::nom::{self, Needed};
use pcap_parser::traits::PcapNGPacketBlock;
use pcap_parser::{self as pcap, Block, Linktype, PcapBlockOwned, PcapError, PcapHeader};

use crate::recording::event::{Fault, LONGEST_RECORD, Source};

/// With microseconds, with nanoseconds, and in Kuznetzov's longer form.
const PCAP_MAGIC: [u32; 3] = [0xa1b2_c3d4, 0xa1b2_3c4d, 0xa1b2_cd34];
/// A parser asks for a sound block in fewer steps than this.
const MOST_READS_A_BLOCK: usize = 16;
/// How many interfaces, and how many pairs of ports, are remembered.
const MOST_REMEMBERED: usize = 1 << 16;

/// Whether `head` begins with the header of a pcap or pcapng file.
pub fn is_capture(head: &[u8]) -> bool {
    is_pcap(head) || head.starts_with(&pcap::SHB_MAGIC.to_le_bytes())
}

fn is_pcap(head: &[u8]) -> bool {
    let begins_with = |magic: [u8; 4]| head.starts_with(&magic);
    PCAP_MAGIC.iter().any(|it| begins_with(it.to_le_bytes()) || begins_with(it.to_be_bytes()))
}

/// One direction of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Flow {
    from: SocketAddr,
    to: SocketAddr,
    /// The sequence number of the client's SYN. It tells apart connections on the same ports.
    opening: Option<u32>,
}

impl Flow {
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }
}

pub(super) struct Segment {
    pub flow: Flow,
    /// The sequence number of the payload's first byte.
    pub sequence: u32,
    pub payload: Vec<u8>,
    /// The packet's number, counted from 1 as Wireshark does.
    pub packet: u64,
    /// When it was captured, since 1970.
    pub time: Option<Duration>,
    /// How many bytes of the packet were saved, if not all.
    pub snapshot_length: Option<usize>,
}

impl Segment {
    /// The memory that it takes.
    pub fn size(&self) -> usize {
        size_of::<Self>() + self.payload.len()
    }
}

type Parsed<'a> = Result<PcapBlockOwned<'a>, nom::Err<PcapError<&'a [u8]>>>;

/// An iterator over a file's segments. It ends at the first block that cannot be read.
#[derive(Default)]
pub(super) struct Segments {
    /// `None` once the file has ended.
    source: Option<Source>,
    /// The latest header if it is pcap's, and whether its numbers are big-endian.
    pcap: Option<PcapHeader>,
    is_big_endian: bool,
    /// The link type of each interface since that header, and its time stamps' ticks a second.
    interfaces: Vec<(Linktype, u64)>,
    /// For each pair of addresses, the [`Flow::opening`] of their latest connection.
    openings: HashMap<[SocketAddr; 2], u32>,
    packets_read: u64,
    /// Why packets are missing.
    pub fault: Option<Fault>,
}

impl Segments {
    pub fn new(source: Source) -> Self {
        Self { source: Some(source), ..Self::default() }
    }

    /// Reads exactly one block, as its parser asks for it, and returns any segment that it holds.
    fn read_block(&mut self) -> io::Result<Option<Segment>> {
        let mut bytes = Vec::new();
        for _ in 0..MOST_READS_A_BLOCK {
            let wanted = match self.parse(&bytes) {
                Ok(block) => return Ok(self.follow(&block)),
                Err(nom::Err::Incomplete(Needed::Size(wanted))) => wanted.get() as u64,
                Err(_) => break,
            };
            let Some(source) = self.source.as_mut().filter(|_| wanted <= LONGEST_RECORD) else {
                break;
            };
            if (source.take(wanted).read_to_end(&mut bytes)? as u64) < wanted {
                self.source = None;
                return bytes.is_empty().then_some(None).ok_or(ErrorKind::UnexpectedEof.into());
            }
        }
        Err(io::Error::other("it is garbled"))
    }

    /// A header may come anywhere, since files may have been joined.
    fn parse<'a>(&self, bytes: &'a [u8]) -> Parsed<'a> {
        Ok(match &self.pcap {
            _ if is_pcap(bytes) => pcap::parse_pcap_header(bytes)?.1.into(),
            _ if is_capture(bytes) => pcap::parse_block_le(bytes)?.1.into(),
            Some(it) if it.is_modified_format() => pcap::parse_pcap_frame_modified(bytes)?.1.into(),
            Some(_) if self.is_big_endian => pcap::parse_pcap_frame_be(bytes)?.1.into(),
            Some(_) => pcap::parse_pcap_frame(bytes)?.1.into(),
            None if self.is_big_endian => pcap::parse_block_be(bytes)?.1.into(),
            None => pcap::parse_block_le(bytes)?.1.into(),
        })
    }

    /// A block holds a packet, or says how later ones are to be read.
    fn follow(&mut self, block: &PcapBlockOwned) -> Option<Segment> {
        use PcapBlockOwned::{Legacy, LegacyHeader, NG};
        match block {
            Legacy(packet) => {
                let seconds = u64::from(packet.ts_sec) * self.interfaces.first()?.1;
                return self.dissect(0, Some(seconds + u64::from(packet.ts_usec)), packet.data);
            }
            NG(Block::SimplePacket(packet)) => return self.dissect(0, None, packet.packet_data()),
            NG(Block::EnhancedPacket(packet)) => {
                let ticks = u64::from(packet.ts_high) << 32 | u64::from(packet.ts_low);
                return self.dissect(packet.if_id, Some(ticks), packet.packet_data());
            }
            LegacyHeader(header) => {
                let digits = if header.is_nanosecond_precision() { 9 } else { 6 };
                self.interfaces = vec![(header.network, ticks_per_second(digits))];
                self.is_big_endian = header.is_bigendian();
                self.pcap = Some(header.clone());
            }
            NG(Block::SectionHeader(header)) => {
                self.interfaces.clear();
                self.is_big_endian = header.big_endian();
                self.pcap = None;
            }
            NG(Block::InterfaceDescription(it)) if self.interfaces.len() < MOST_REMEMBERED => {
                self.interfaces.push((it.linktype, ticks_per_second(it.if_tsresol)));
            }
            NG(_) => {}
        }
        None
    }

    /// Returns `None` if `packet` says nothing about the bytes of a TCP connection.
    fn dissect(&mut self, interface: u32, ticks: Option<u64>, packet: &[u8]) -> Option<Segment> {
        self.packets_read += 1;
        let &(link, ticks_per_second) = self.interfaces.get(interface as usize)?;
        let layers = self.unwrap_link(link, packet)?;
        let network = layers.net?;
        let [from, to] = match &network {
            Ipv4(ip) => [ip.header().source(), ip.header().destination()].map(IpAddr::from),
            Ipv6(ip) => [ip.header().source(), ip.header().destination()].map(IpAddr::from),
            _ => return None,
        };
        let TransportSlice::Tcp(tcp) = layers.transport? else { return None };
        let (from, to) = ((from, tcp.source_port()).into(), (to, tcp.destination_port()).into());
        let ends = if from < to { [from, to] } else { [to, from] };
        if tcp.syn() && !tcp.ack() && self.openings.len() < MOST_REMEMBERED {
            self.openings.insert(ends, tcp.sequence_number());
        }
        let is_cut = network.ip_payload_ref()?.incomplete;
        let has_data = !tcp.rst() && (is_cut || !tcp.payload().is_empty());
        let nanos = ticks.map(|ticks| u128::from(ticks) * 1_000_000_000 / ticks_per_second as u128);
        (tcp.syn() || tcp.fin() || has_data).then(|| Segment {
            flow: Flow { from, to, opening: self.openings.get(&ends).copied() },
            sequence: tcp.sequence_number().wrapping_add(tcp.syn().into()),
            payload: tcp.payload().to_vec(),
            packet: self.packets_read,
            time: nanos.map(Duration::from_nanos_u128),
            snapshot_length: is_cut.then_some(packet.len()),
        })
    }

    /// The numbers are those of tcpdump's list of link types.
    fn unwrap_link<'a>(&mut self, link: Linktype, packet: &'a [u8]) -> Option<LaxSlicedPacket<'a>> {
        let header_size = match link {
            Linktype::ETHERNET => return LaxSlicedPacket::from_ethernet(packet).ok(),
            Linktype::RAW | Linktype::IPV4 | Linktype::IPV6 | Linktype(12 | 14) => 0,
            // PPP may leave out its address and control bytes.
            Linktype(9) if !packet.starts_with(&[0xff]) => 2,
            Linktype::NULL | Linktype::LOOP | Linktype(9 | 50) => 4,
            Linktype::LINUX_SLL => 16,
            Linktype::LINUX_SLL2 => 20,
            Linktype(other) => {
                let cause = format!("packets of link type {other} cannot be read");
                self.fault.get_or_insert(Fault::damaged("the capture's header", cause));
                return None;
            }
        };
        LaxSlicedPacket::from_ip(packet.get(header_size..)?).ok()
    }
}

impl Iterator for Segments {
    type Item = Segment;

    fn next(&mut self) -> Option<Segment> {
        while self.source.is_some() {
            match self.read_block() {
                Ok(None) => {}
                Ok(segment) => return segment,
                Err(error) => {
                    let place = format!("packet {}", self.packets_read + 1);
                    self.fault = Some(Fault::unreadable(place, error));
                    self.source = None;
                }
            }
        }
        None
    }
}

/// Decodes pcapng's `if_tsresol`: a power of ten or, with the top bit set, of two.
fn ticks_per_second(resolution: u8) -> u64 {
    let base: u64 = if resolution < 0x80 { 10 } else { 2 };
    base.saturating_pow((resolution & 0x7f).into())
}
