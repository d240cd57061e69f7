import { quote } from '../faults.ts';
import { LARGEST_COORDINATE, LIMITS } from '../limits.ts';
import { ObjDocument, type Topology } from './document.ts';
import type { LineSink } from './lines.ts';
import { Notes } from './notes.ts';
import { PlainStatements } from './plain.ts';
import { withoutComment } from './statement.ts';
import { Tokens } from './tokens.ts';

const HASH = 35;
const PLUS = 43;
const MINUS = 45;
const SLASH = 47;
const ZERO = 48;

const LEAST_CORNERS: Record<Topology, number> = { triangles: 3, lines: 2, points: 1 };

/** Turns statements into an `ObjDocument`. A kernel takes the plain ones; this class knows them all. */
export class Scanner extends Tokens implements LineSink {
  readonly document = new ObjDocument();
  readonly notes = new Notes();
  readonly #plain = new PlainStatements(this.document);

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
    const plain = this.#plain;
    plain.load(bytes, end);
    for (let at = 0; at < end; ) {
      const stop = this.unterminated ? at : plain.scan(at, end);
      const lines = stop > at ? plain.lines : 1;
      at = stop > at ? stop : this.afterBreak(this.endOfLine(this.#statement(at)));
      this.line += lines;
    }
    const { positions, uvs, normals, parts } = this.document;
    const place = `line ${this.line}`;
    this.faults.limit('vertices', Math.max(positions.count, uvs.count, normals.count), place);
    this.faults.limit('corners', this.document.corners, place);
    this.faults.limit('nodes', parts.length, place);
  }

  #statement(from: number): number {
    const { bytes, document } = this;
    const start = this.skipBlanks(from);
    if (bytes[start] === HASH) {
      const end = this.endOfLine(start);
      this.notes.comment(this.decode(start, end), document);
      return end;
    }
    if (this.endsStatement(start)) return start;
    let at = start;
    while (!this.endsToken(at)) at++;
    const keyword =
      at - start > 2
        ? this.decode(start, at)
        : String.fromCharCode(bytes[start], bytes[start + 1]).slice(0, at - start);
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
    if (this.unterminated && text === '' && ('usemtl'.startsWith(name) || 'mtllib'.startsWith(name))) {
      throw this.fault(`it ends in ${quote(keyword)}`);
    }
    if (name === 'o') document.startObject(text);
    else if (name === 'g') document.startGroup(text);
    else if (name === 's') document.useSmoothing(text);
    else if (name === 'usemtl') document.useMaterial(text);
    else if (name === 'mtllib') this.faults.limit('sideFiles', document.libraries.add(text).size, `line ${line}`);
    else this.notes.otherStatement(keyword, line);
    return at;
  }

  #position(from: number): number {
    const at = this.readNumbers(from);
    const { numbers, count } = this;
    if (count < 3) throw this.fault(`a vertex needs 3 coordinates, but has ${count}`);
    if (!(Math.abs(numbers[0]) + Math.abs(numbers[1]) + Math.abs(numbers[2]) < LARGEST_COORDINATE)) {
      throw this.fault('a coordinate is not a finite number of ordinary size');
    }
    if (count >= 6) this.document.colorsFromHere().append([numbers[3], numbers[4], numbers[5]]);
    this.document.positions.append([numbers[0], numbers[1], numbers[2]]);
    return at;
  }

  #uv(from: number): number {
    const at = this.readNumbers(from);
    const { numbers, count } = this;
    if (count < 1) throw this.fault('a texture coordinate has no numbers');
    // OBJ's v runs up from the bottom of the image.
    this.document.uvs.append([single(numbers[0]), 1 - (count > 1 ? single(numbers[1]) : 0)]);
    return at;
  }

  #normal(from: number): number {
    const at = this.readNumbers(from);
    const { numbers, document } = this;
    if (this.count < 3) throw this.fault(`a normal needs 3 numbers, but has ${this.count}`);
    const scale = 1 / Math.sqrt(numbers[0] * numbers[0] + numbers[1] * numbers[1] + numbers[2] * numbers[2]);
    const hasDirection = scale > 0 && scale < Infinity;
    document.normals.append(hasDirection ? [numbers[0] * scale, numbers[1] * scale, numbers[2] * scale] : [0, 0, 0]);
    if (!hasDirection) document.lacksNormals = true;
    return at;
  }

  #element(from: number, topology: Topology): number {
    const numbers = [0];
    let at = this.skipBlanks(from);
    while (!this.endsStatement(at)) at = this.skipBlanks(this.#corner(at, numbers));
    const count = (numbers.length - 1) / 3;
    if (topology === 'triangles' && count > 4) this.faults.limit('polygonCorners', count, `line ${this.line}`);
    if (count < LEAST_CORNERS[topology]) {
      if (this.unterminated) throw this.fault(`the last element has only ${count} of its corners`);
      this.notes.shortElementLine ||= this.line;
      return at;
    }
    const lastLacks = (field: number) => numbers.at(field - 3) === 0 && numbers.at(field - 6) !== 0;
    if (this.unterminated && count > 1 && (lastLacks(1) || lastLacks(2)))
      throw this.fault('the last corner is incomplete');
    numbers[0] = count;
    this.document.openPart(topology);
    this.document.addElements(numbers, 1);
    return at;
  }

  /** Indices may count back from the end, or point past it to what is listed later. */
  #corner(start: number, numbers: number[]): number {
    const { bytes, document } = this;
    let at = start;
    for (let field = 0; field < 3; field++) {
      let index = 0;
      if (field === 0 || bytes[at] === SLASH) {
        if (field > 0) at++;
        const backwards = bytes[at] === MINUS;
        if (backwards || bytes[at] === PLUS) at++;
        for (; (bytes[at] - ZERO) >>> 0 < 10; at++) index = index * 10 + (bytes[at] - ZERO);
        const listed = (field === 0 ? document.positions : field === 1 ? document.uvs : document.normals).count;
        if (backwards && index > 0) index = listed + 1 - index || -1;
        if (field === 0 && index < 0)
          throw this.fault(`${quote(this.wordAt(start))} counts back past the first vertex`);
        if (index > listed || index < 0) this.notes.referAhead(field, index < 0 ? Infinity : index, this.line);
        if (index < 0 || index > LIMITS.vertices) index = field === 0 ? 1 : 0;
      }
      numbers.push(index);
    }
    if (!this.endsToken(at)) throw this.fault(`${quote(this.wordAt(start))} is not a corner such as 1, 1/2 or 1/2/3`);
    if (numbers.at(-3) === 0) throw this.fault(`${quote(this.wordAt(start))} names no vertex; they count from 1`);
    if (numbers.at(-1) === 0) document.lacksNormals = true;
    return at;
  }
}

/** Zero for what single precision cannot hold. */
function single(value: number): number {
  return Number.isFinite(Math.fround(value)) ? value : 0;
}
