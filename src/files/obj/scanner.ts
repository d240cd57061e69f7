import { quote } from '../faults.ts';
import { LIMITS } from '../limits.ts';
import { ObjDocument, type Pool, type Topology } from './document.ts';
import type { LineSink } from './lines.ts';
import { Notes } from './notes.ts';
import { withoutComment } from './statement.ts';
import { Tokens } from './tokens.ts';

const LF = 10;
const CR = 13;
const SPACE = 32;
const HASH = 35;
const PLUS = 43;
const MINUS = 45;
const SLASH = 47;
const ZERO = 48;
const LOWER_F = 102;
const LOWER_N = 110;
const LOWER_T = 116;
const LOWER_V = 118;

/** Far past any real scene, and small enough that products of coordinates stay finite in single precision. */
const LARGEST_COORDINATE = 1e18;
const LEAST_CORNERS: Record<Topology, number> = { triangles: 3, lines: 2, points: 1 };

/** Turns statements into an `ObjDocument`. Vertices and faces make no strings and no objects. */
export class Scanner extends Tokens implements LineSink {
  readonly document = new ObjDocument();
  readonly notes = new Notes();
  #corners = 0;

  checkLength(length: number): void {
    this.faults.limit('lineBytes', length, `line ${this.line}`);
  }

  scanUnterminated(bytes: Uint8Array, end: number): void {
    const { positions, uvs, normals } = this.document;
    const vertices = () => positions.count + uvs.count + normals.count;
    const before = vertices();
    const line = this.line;
    this.unterminated = true;
    this.scan(bytes, end);
    this.notes.unterminated = { line, isVertex: vertices() > before };
  }

  scan(bytes: Uint8Array, end: number): void {
    this.bytes = bytes;
    let at = 0;
    while (at < end) {
      const first = bytes[at];
      const second = bytes[at + 1];
      if (first === LOWER_F && second === SPACE) at = this.#element(at + 1, 'triangles');
      else if (first === LOWER_V && second === SPACE) at = this.#position(at + 1);
      else if (first === LOWER_V && second === LOWER_T && bytes[at + 2] === SPACE) at = this.#uv(at + 2);
      else if (first === LOWER_V && second === LOWER_N && bytes[at + 2] === SPACE) at = this.#normal(at + 2);
      else at = this.#anyStatement(at);
      at = bytes[at] === LF ? at + 1 : this.afterBreak(this.endOfLine(at));
      this.line++;
    }
    const { positions, uvs, normals, parts } = this.document;
    const place = `line ${this.line}`;
    this.faults.limit('vertices', Math.max(positions.count, uvs.count, normals.count), place);
    this.faults.limit('corners', this.#corners, place);
    this.faults.limit('nodes', parts.length, place);
  }

  #anyStatement(from: number): number {
    const { bytes, document } = this;
    const start = this.skipBlanks(from);
    if (bytes[start] === LF || bytes[start] === CR) return start;
    if (bytes[start] === HASH) {
      const end = this.endOfLine(start);
      this.notes.comment(this.decode(start, end), document);
      return end;
    }
    let at = start;
    while (!this.endsToken(at)) at++;
    const keyword = at === start + 1 ? String.fromCharCode(bytes[start]) : this.decode(start, at);
    const name = keyword.toLowerCase();
    if (name === 'v') return this.#position(at);
    if (name === 'vt') return this.#uv(at);
    if (name === 'vn') return this.#normal(at);
    if (name === 'f' || name === 'fo') return this.#element(at, 'triangles');
    if (name === 'l') return this.#element(at, 'lines');
    if (name === 'p') return this.#element(at, 'points');
    const line = this.line;
    at = this.readText(at);
    const text = withoutComment(this.text);
    if (name === 'o') document.startObject(text);
    else if (name === 'g') document.startGroup(text);
    else if (name === 's') document.useSmoothing(text);
    else if (name === 'usemtl') document.useMaterial(text);
    else if (name === 'mtllib') this.faults.limit('sideFiles', document.libraries.add(text).size, `line ${line}`);
    else if (this.unterminated && text === '' && ('usemtl'.startsWith(name) || 'mtllib'.startsWith(name))) {
      throw this.fault(`it ends in ${quote(keyword)}`);
    } else this.notes.otherStatement(keyword, line);
    return at;
  }

  #position(from: number): number {
    const at = this.readNumbers(from);
    const { numbers, count } = this;
    const { positions, colors } = this.document;
    if (count < 3) throw this.fault(`a vertex needs 3 coordinates, but has ${count}`);
    if (!(Math.abs(numbers[0]) + Math.abs(numbers[1]) + Math.abs(numbers[2]) < LARGEST_COORDINATE)) {
      throw this.fault('a coordinate is not a finite number of ordinary size');
    }
    const offset = positions.count++ * 3;
    const values = offset + 3 > positions.values.length ? positions.grow(offset + 3) : positions.values;
    values[offset] = numbers[0];
    values[offset + 1] = numbers[1];
    values[offset + 2] = numbers[2];
    if (count >= 6) {
      if (offset + 3 > colors.values.length) colors.grow(offset + 3);
      if (colors.count * 3 < offset) colors.values.fill(Number.NaN, colors.count * 3, offset);
      colors.count = positions.count - 1;
      append(colors, numbers[3], numbers[4], numbers[5]);
    }
    return at;
  }

  #uv(from: number): number {
    const at = this.readNumbers(from);
    if (this.count < 1) throw this.fault('a texture coordinate has no numbers');
    const { uvs } = this.document;
    const offset = uvs.count++ * 2;
    const values = offset + 2 > uvs.values.length ? uvs.grow(offset + 2) : uvs.values;
    values[offset] = this.numbers[0] || 0;
    // OBJ's v runs up from the bottom of the image.
    values[offset + 1] = this.count > 1 ? 1 - (this.numbers[1] || 0) : 1;
    return at;
  }

  #normal(from: number): number {
    const at = this.readNumbers(from);
    const { numbers } = this;
    if (this.count < 3) throw this.fault(`a normal needs 3 numbers, but has ${this.count}`);
    const length = Math.sqrt(numbers[0] * numbers[0] + numbers[1] * numbers[1] + numbers[2] * numbers[2]);
    if (length > 0 && length < Infinity) {
      const scale = 1 / length;
      append(this.document.normals, numbers[0] * scale, numbers[1] * scale, numbers[2] * scale);
    } else {
      append(this.document.normals, 0, 0, 0);
      this.notes.lacksNormals = true;
    }
    return at;
  }

  #element(from: number, topology: Topology): number {
    const { bytes, document, notes } = this;
    const part = document.part?.topology === topology ? document.part : document.openPart(topology);
    const positionCount = document.positions.count;
    const uvCount = document.uvs.count;
    const normalCount = document.normals.count;
    let page = document.page;
    let write = document.used + 1;
    let count = 0;
    let at = from;
    let c = bytes[at];
    for (;;) {
      if (c === SPACE) c = bytes[++at];
      if (c === LF) break;
      if ((c - ZERO) >>> 0 >= 10) {
        at = this.skipBlanks(at);
        c = bytes[at];
        if (c === LF || c === CR || c === HASH) break;
      }
      if (write + 3 > page.length) {
        document.turnPage(count * 3 + 1);
        page = document.page;
        write = document.used + count * 3 + 1;
      }
      // The common case: plain numbers, of things that the file has already listed.
      const start = at;
      let position = 0;
      let uv = 0;
      let normal = 0;
      for (; (c - ZERO) >>> 0 < 10; c = bytes[++at]) position = (Math.imul(position, 10) + c - ZERO) | 0;
      let longest = at - start;
      if (c === SLASH) {
        let first = ++at;
        for (c = bytes[at]; (c - ZERO) >>> 0 < 10; c = bytes[++at]) uv = (Math.imul(uv, 10) + c - ZERO) | 0;
        longest = Math.max(longest, at - first);
        if (c === SLASH) {
          first = ++at;
          for (c = bytes[at]; (c - ZERO) >>> 0 < 10; c = bytes[++at]) normal = (Math.imul(normal, 10) + c - ZERO) | 0;
          longest = Math.max(longest, at - first);
        }
      }
      if (
        c <= SPACE &&
        longest <= 9 &&
        position > 0 &&
        position <= positionCount &&
        uv <= uvCount &&
        normal <= normalCount
      ) {
        page[write] = position;
        page[write + 1] = uv;
        page[write + 2] = normal;
      } else {
        at = this.#anyCorner(start, write);
        c = bytes[at];
        normal = page[write + 2];
      }
      if (normal === 0) notes.lacksNormals = true;
      write += 3;
      count++;
    }
    if (count !== 3 || this.unterminated) {
      if (!this.#isWhole(topology, count, at)) return at;
    }
    page[document.used] = count;
    document.used = write;
    part.elements++;
    part.corners += count;
    this.#corners += count;
    return at;
  }

  #isWhole(topology: Topology, count: number, end: number): boolean {
    if (count > LIMITS.polygonCorners && topology === 'triangles')
      this.faults.limit('polygonCorners', count, `line ${this.line}`);
    if (count < LEAST_CORNERS[topology]) {
      if (this.unterminated) throw this.fault(`the last element has only ${count} of its corners`);
      this.notes.shortElementLine ||= this.line;
      return false;
    }
    if (this.unterminated && count > 1 && this.bytes[end - 1] > SPACE) {
      const { page, used } = this.document;
      const last = used + count * 3 - 2;
      const lacks = (field: number) => page[last + field] === 0 && page[last + field - 3] !== 0;
      if (lacks(1) || lacks(2)) throw this.fault('the last corner is incomplete');
    }
    return true;
  }

  /** Takes indices that count back from the end, or point past it to what is listed later. */
  #anyCorner(start: number, write: number): number {
    const { bytes, document } = this;
    let at = start;
    for (let field = 0; field < 3; field++) {
      let index = 0;
      if (field === 0 || bytes[at] === SLASH) {
        if (field > 0) at++;
        const sign = bytes[at] === MINUS ? -1 : 1;
        if (bytes[at] === MINUS || bytes[at] === PLUS) at++;
        for (; (bytes[at] - ZERO) >>> 0 < 10; at++) index = index * 10 + (bytes[at] - ZERO);
        const listed = (field === 0 ? document.positions : field === 1 ? document.uvs : document.normals).count;
        if (sign < 0 && index > 0) index = listed + 1 - index || -1;
        if (field === 0 && index < 0)
          throw this.fault(`${quote(this.wordAt(start))} counts back past the first vertex`);
        if (index > listed || index < 0) this.notes.referAhead(field, index < 0 ? Infinity : index, this.line);
        if (index < 0 || index > LIMITS.vertices) index = field === 0 ? 1 : 0;
      }
      document.page[write + field] = index;
    }
    if (!this.endsToken(at)) throw this.fault(`${quote(this.wordAt(start))} is not a corner such as 1, 1/2 or 1/2/3`);
    if (document.page[write] === 0) throw this.fault(`${quote(this.wordAt(start))} names no vertex; they count from 1`);
    return at;
  }
}

function append(pool: Pool<Float32Array>, x: number, y: number, z: number): void {
  const offset = pool.count++ * 3;
  const values = offset + 3 > pool.values.length ? pool.grow(offset + 3) : pool.values;
  values[offset] = x;
  values[offset + 1] = y;
  values[offset + 2] = z;
}
