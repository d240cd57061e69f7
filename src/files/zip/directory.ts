// The list of entries at the end of a zip archive, after PKWARE's APPNOTE. fflate's reader wants the whole archive in
// memory, checks no CRC and hides links; zip.js keeps about 6 kB for each entry.
import { Cursor } from '../cursor.ts';
import type { Faults } from '../faults.ts';

export type Range = (start: number, end: number) => Promise<Uint8Array<ArrayBuffer>>;

export interface Entry {
  /** As it is written, with either kind of slash. */
  name: string;
  method: number;
  isEncrypted: boolean;
  isLink: boolean;
  crc: number;
  packedSize: number;
  size: number;
  /** Where its own header starts. */
  offset: number;
}

const END = 0x06054b50;
const END_64 = 0x06064b50;
const END_64_LOCATOR = 0x07064b50;
const ENTRY = 0x02014b50;
/** The end record with its longest comment, and the locator before it. */
const TAIL_BYTES = 20 + 22 + 65_535;
const SEE_64 = 0xffffffff;
const UPPER_CP437 =
  'ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\xa0';
const utf8 = new TextDecoder();

const u64 = (cursor: Cursor): number => Number(BigInt.asUintN(64, cursor.i64()));

/** macOS writes UTF-8 without the flag that says so, and Windows writes code page 437. */
function nameOf(bytes: Uint8Array): string {
  const name = utf8.decode(bytes);
  if (!name.includes('\ufffd')) return name;
  return Array.from(bytes, (byte) => UPPER_CP437[byte - 128] ?? String.fromCharCode(byte)).join('');
}

async function locate(range: Range, size: number, faults: Faults) {
  const tail = new Cursor(await range(Math.max(0, size - TAIL_BYTES), size), faults);
  const markAt = (at: number): number => (at < 0 ? 0 : Object.assign(tail, { at }).u32());
  let end = tail.bytes.length - 22;
  while (end >= 0 && markAt(end) !== END) end--;
  if (end < 0) {
    if ('PK'.startsWith(utf8.decode(await range(0, Math.min(2, size)))))
      throw faults.truncated(undefined, 'the list of files at the end of the archive is missing');
    throw faults.malformed(undefined, 'this is not a zip archive');
  }
  const [disk, , , count] = [tail.u16(), tail.u16(), tail.u16(), tail.u16()];
  if (disk !== 0 && disk !== 0xffff)
    throw faults.unsupported(undefined, 'the archive is split into parts', 'Unpack it and open the folder.');
  const directory = { count, length: tail.u32(), start: tail.u32() };
  if (markAt(end - 20) !== END_64_LOCATOR) return directory;
  tail.skip(4);
  const at = Math.min(u64(tail), size);
  const record = new Cursor(await range(at, Math.min(at + 56, size)), faults);
  if (record.u32() !== END_64) throw faults.malformed(`byte ${at}`, 'the list of files is damaged');
  record.skip(28);
  return { count: u64(record), length: u64(record), start: u64(record) };
}

function readEntry(cursor: Cursor): Entry {
  cursor.skip(4);
  const [flags, method, , crc] = [cursor.u16(), cursor.u16(), cursor.u32(), cursor.u32()];
  const [packedSize, size] = [cursor.u32(), cursor.u32()];
  const [nameLength, extraLength, commentLength] = [cursor.u16(), cursor.u16(), cursor.u16()];
  cursor.skip(6);
  const [isLink, offset] = [cursor.u16() >> 12 === 0o12, cursor.u32()];
  const name = nameOf(cursor.take(nameLength));
  const entry: Entry = { name, method, isEncrypted: (flags & 1) !== 0, isLink, crc, packedSize, size, offset };
  for (const extras = cursor.part(extraLength, 'an extra field'); extras.left >= 4; ) {
    const kind = extras.u16();
    const field = extras.part(Math.min(extras.u16(), extras.left), 'an extra field');
    if (kind === 0x7075) entry.name = utf8.decode(field.take(field.left).subarray(5)) || name;
    if (kind !== 1) continue;
    for (const key of ['size', 'packedSize', 'offset'] as const) if (entry[key] === SEE_64) entry[key] = u64(field);
  }
  cursor.skip(commentLength);
  return entry;
}

export async function readDirectory(range: Range, size: number, faults: Faults): Promise<Entry[]> {
  const { count, length, start } = await locate(range, size, faults);
  faults.limit('entries', count);
  if (start + length > size) throw faults.truncated(undefined, 'the list of files lies past its end');
  faults.limit('textBytes', length);
  const cursor = new Cursor(await range(start, start + length), faults).part(length, 'the list of files');
  const entries: Entry[] = [];
  // Not by the count, which some programs let wrap at 65,536.
  while (cursor.left > 0) {
    // A file that was cut may end with the list of an archive that it holds.
    if (cursor.u32() !== ENTRY) throw faults.truncated(undefined, 'the list of files is missing or damaged');
    faults.limit('entries', entries.push(readEntry(cursor)));
  }
  return entries;
}
