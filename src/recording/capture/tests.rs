use etherparse::PacketBuilder;
use rand::seq::SliceRandom;

use crate::recording::tests::{Contents, read, times_in_millis};
use crate::rng::seeded_rng;

const SERVER: u16 = 1225;
const PLAYER: u16 = 40_000;
/// So near the top that the stream's sequence numbers wrap.
const FIRST: u32 = u32::MAX - 9;
const SAID: &[u8] = b"width: height: \x1b[2Jone frame\n\x1b[2Janother frame\n";

/// An Ethernet frame with the bytes at `offset` of a stream, or with its SYN-ACK for no bytes.
fn packet(from: u16, to: u16, offset: usize, payload: &[u8]) -> Vec<u8> {
    let ip = PacketBuilder::ethernet2([0; 6], [0; 6]).ipv4([127, 0, 0, 1], [127, 0, 0, 1], 64);
    let tcp = match payload {
        [] => ip.tcp(from, to, FIRST - 1, 512).syn().ack(0),
        _ => ip.tcp(from, to, FIRST.wrapping_add(offset as u32), 512),
    };
    let mut bytes = Vec::new();
    tcp.write(&mut bytes, payload).unwrap();
    bytes
}

/// The server's SYN, then what it said in segments of `size`.
fn game(size: usize) -> Vec<Vec<u8>> {
    let parts =
        SAID.chunks(size).enumerate().map(|(n, part)| packet(SERVER, PLAYER, n * size, part));
    [packet(SERVER, PLAYER, 0, b"")].into_iter().chain(parts).collect()
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn pcap(link: u32, packets: &[Vec<u8>]) -> Vec<u8> {
    let mut file = words(&[0xa1b2_c3d4, 0x0004_0002, 0, 0, 1 << 18, link]);
    for (n, packet) in (0..).zip(packets) {
        file.extend(words(&[
            1225 + n / 4,
            n % 4 * 250_000,
            packet.len() as u32,
            packet.len() as u32,
        ]));
        file.extend(packet);
    }
    file
}

fn pcapng(packets: &[Vec<u8>]) -> Vec<u8> {
    let mut file = words(&[0x0a0d_0d0a, 28, 0x1a2b_3c4d, 1, !0, !0, 28, 1, 20, 1, 0, 20]);
    for (n, packet) in (0..).zip(packets) {
        let (length, padded) = (packet.len() as u32, packet.len().next_multiple_of(4));
        file.extend(words(&[6, 32 + padded as u32, 0, 1, n * 250_000, length, length]));
        file.extend(packet.iter().chain(&[0; 3]).take(padded));
        file.extend(words(&[32 + padded as u32]));
    }
    file
}

/// One capture in each file format.
pub fn samples() -> [Vec<u8>; 2] {
    [pcap(1, &game(7)), pcapng(&game(7))]
}

#[test]
fn reordered_repeated_and_overlapping_segments_give_each_byte_once() {
    for seed in 0..50 {
        let mut packets = [game(5), game(5), game(8)].concat();
        packets.shuffle(&mut seeded_rng(seed, "packets"));
        for file in [pcap(1, &packets), pcapng(&packets)] {
            assert_eq!(read(&file), Contents { output: SAID.into(), ..Contents::default() });
        }
    }
}

#[test]
fn the_server_is_found_without_a_handshake_and_among_other_traffic() {
    let mut packets = vec![packet(22, 50_000, 0, &[7; 900]), packet(PLAYER, SERVER, 0, b"wd")];
    packets.extend(game(20).into_iter().skip(1).rev());
    let contents = read(&pcap(1, &packets));
    assert_eq!(contents, Contents { output: SAID.into(), input: "wd".into(), faults: vec![] });
}

#[test]
fn events_keep_their_order_and_times_even_without_a_handshake() {
    let mut packets = game(20);
    packets[0] = packet(22, 50_000, 0, b"other traffic");
    packets.insert(2, packet(PLAYER, SERVER, 0, b"w"));
    for file in [pcap(1, &packets), pcapng(&packets)] {
        assert_eq!(times_in_millis(&file), [0, 250, 500, 750].map(Some));
    }
}

#[test]
fn every_usual_link_type_is_read() {
    for (link, header_size) in [(0, 4), (9, 2), (50, 4), (101, 0), (108, 4), (113, 16), (276, 20)] {
        let relink = |packet: &Vec<u8>| [&vec![0; header_size], &packet[14..]].concat();
        let packets: Vec<_> = game(1).iter().map(relink).collect();
        assert_eq!(read(&pcap(link, &packets)).output, SAID, "link type {link}");
    }
}

#[test]
fn a_lost_segment_is_named_and_the_rest_is_read() {
    let mut packets = game(10);
    packets.remove(3);
    let contents = read(&pcap(1, &packets));
    assert_eq!(contents.output, [&SAID[..20], &SAID[30..]].concat());
    assert_eq!(contents.faults, ["before packet 4: 10 bytes were not captured"]);
}

#[test]
fn a_cut_capture_gives_its_whole_packets() {
    for file in samples() {
        let contents = read(&file[..file.len() - 3]);
        assert_eq!(contents.output, SAID[..42]);
        assert_eq!(contents.faults, ["packet 8: it is cut off"]);
    }
}

#[test]
fn games_that_overlap_come_one_after_the_other() {
    let mut packets = game(20);
    packets.insert(2, packet(SERVER, PLAYER + 1, 0, b"\x1b[2Jelsewhere"));
    let output = [SAID, b"\x1b[2Jelsewhere"].concat();
    assert_eq!(read(&pcap(1, &packets)), Contents { output, ..Contents::default() });
    assert_eq!(times_in_millis(&pcap(1, &packets))[3..], [None, Some(0)]);
}

#[test]
fn captures_may_be_joined() {
    let second = [packet(SERVER, PLAYER + 1, 0, b"\x1b[2Jelsewhere")];
    let without_ethernet = pcap(101, &[second[0][14..].to_vec()]);
    for first in [pcap(1, &game(9)), pcapng(&game(9))] {
        for second in [&pcap(1, &second), &pcapng(&second), &without_ethernet] {
            let output = [SAID, b"\x1b[2Jelsewhere"].concat();
            let contents = read(&[&first[..], second].concat());
            assert_eq!(contents, Contents { output, ..Contents::default() });
        }
    }
}

#[test]
fn each_joined_capture_has_its_own_unit_of_time() {
    let second = [packet(SERVER, PLAYER + 1, 0, b"\x1b[2J"), packet(SERVER, PLAYER + 1, 4, b"x")];
    let mut in_nanoseconds = pcap(1, &[]);
    in_nanoseconds[..4].copy_from_slice(&words(&[0xa1b2_3c4d]));
    for (packet, nanos) in second.iter().zip([0, 100_000_000]) {
        in_nanoseconds.extend(words(&[1300, nanos, packet.len() as u32, packet.len() as u32]));
        in_nanoseconds.extend(packet);
    }
    let times = times_in_millis(&[pcap(1, &game(99)), in_nanoseconds].concat());
    assert_eq!(times, [Some(250), None, Some(0), Some(100)]);
}

#[test]
fn a_second_connection_on_the_same_ports_is_a_second_game() {
    let opening = |sequence| {
        let ip = PacketBuilder::ethernet2([0; 6], [0; 6]).ipv4([127, 0, 0, 1], [127, 0, 0, 1], 64);
        let mut bytes = Vec::new();
        ip.tcp(PLAYER, SERVER, sequence, 512).syn().write(&mut bytes, &[]).unwrap();
        bytes
    };
    let second = [opening(7), opening(7), packet(SERVER, PLAYER, 1 << 30, b"\x1b[2Jagain")];
    for first in [game(9), [vec![opening(1)], game(9)].concat()] {
        let contents = read(&pcap(1, &[&first[..], &second].concat()));
        let output = [SAID, b"\x1b[2Jagain"].concat();
        assert_eq!(contents, Contents { output, ..Contents::default() });
    }
}

#[test]
fn a_header_may_hold_a_long_comment() {
    let comment = [words(&[1 | 60_000 << 16]), vec![b'x'; 60_000], words(&[0])].concat();
    let length = 28 + comment.len() as u32;
    let header = [words(&[0x0a0d_0d0a, length, 0x1a2b_3c4d, 1, !0, !0]), comment, words(&[length])];
    assert_eq!(read(&[&header.concat(), &pcapng(&game(9))[28..]].concat()).output, SAID);
}

#[test]
fn a_capture_that_cannot_hold_the_game_says_why() {
    let headers: Vec<_> = game(10).iter().map(|packet| packet[..54].to_vec()).collect();
    let faults = read(&pcap(1, &headers)).faults;
    assert!(faults[0].contains("the snapshot length is 54 bytes"), "{faults:?}");
    let faults = read(&pcap(127, &game(10))).faults;
    assert_eq!(faults, ["the capture's header: packets of link type 127 cannot be read"]);
}

#[test]
fn ipv6_is_read() {
    let mut packet = Vec::new();
    let tcp = PacketBuilder::ipv6([1; 16], [2; 16], 64).tcp(SERVER, PLAYER, FIRST, 512);
    tcp.write(&mut packet, SAID).unwrap();
    assert_eq!(read(&pcap(101, &[packet])).output, SAID);
}
