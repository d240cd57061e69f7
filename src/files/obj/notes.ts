import { type Faults, quote } from '../faults.ts';
import { type ModelData, warn } from '../model-data.ts';
import type { ObjDocument } from './document.ts';

const FREE_FORM = new Set(
  'vp cstype deg bmat step curv curv2 surf parm trim hole scrv sp end con mg ctech stech'.split(' '),
);
const WITHOUT_EFFECT = new Set('bevel c_interp d_interp lod shadow_obj trace_obj usemap maplib'.split(' '));
const FIELDS = ['vertex', 'texture coordinate', 'normal'];

/** What the scanner met that can be judged only once the whole file is read. */
export class Notes {
  shortElementLine = 0;
  unterminated: { line: number; isVertex: boolean } | undefined;
  /** The highest index of each field that was used before it was listed. */
  readonly #ahead = FIELDS.map(() => ({ index: 0, line: 0 }));
  #unknown: { keyword: string; line: number } | undefined;
  #freeFormLine = 0;
  #statedFaces = 0;

  referAhead(field: number, index: number, line: number): void {
    if (index > this.#ahead[field].index) Object.assign(this.#ahead[field], { index, line });
  }

  otherStatement(keyword: string, line: number): void {
    if (FREE_FORM.has(keyword)) this.#freeFormLine ||= line;
    else if (!WITHOUT_EFFECT.has(keyword)) this.#unknown ??= { keyword, line };
  }

  comment(text: string, { positions, colors }: ObjDocument): void {
    if (positions.count === 0) this.#statedFaces ||= Number(/^#\s*Face(?:s:| Count)\s*(\d+)/.exec(text)?.[1] ?? 0);
    // ZBrush's paint: a mask, red, green and blue in hexadecimal, for each vertex in turn.
    if (!text.startsWith('#MRGB ')) return;
    for (const [, ...channels] of text.matchAll(/[\da-f]{2}([\da-f]{2})([\da-f]{2})([\da-f]{2})/gi)) {
      colors.append(channels.map((channel) => Number.parseInt(channel, 16) / 255));
    }
  }

  /** Throws for what spoils the model, and warns of the rest. */
  settle(document: ObjDocument, faults: Faults, model: ModelData): void {
    const { positions, uvs, normals, parts } = document;
    if (positions.count === 0) {
      const { keyword = '', line = 0 } = this.#unknown ?? {};
      if (line > 0)
        throw faults.malformed(`line ${line}`, `${quote(keyword.slice(0, 20))} is not OBJ, and there are no vertices`);
      throw faults.malformed(undefined, 'there are no vertices in it');
    }
    this.#checkEnd(document, faults, model);
    [positions, uvs, normals].forEach(({ count }, field) => {
      const { index, line } = this.#ahead[field];
      if (index <= count) return;
      const problem = `there is no ${FIELDS[field]} ${index < Infinity ? index : 'that far back'}; the file has ${count}`;
      if (field === 0) throw faults.malformed(`line ${line}`, problem);
      if (field === 2) document.lacksNormals = true;
      warn(model, 'obj-index', `line ${line}: ${problem}. Corners that name a missing one go without.`);
    });
    if (this.#unknown) {
      const { keyword, line } = this.#unknown;
      warn(model, 'obj-statement', `line ${line}: ${quote(keyword)} is not an OBJ statement. Such lines are skipped.`);
    }
    if (this.#freeFormLine) {
      const message = 'free-form curves and surfaces are not drawn. Export them as polygons.';
      warn(model, 'obj-free-form', `line ${this.#freeFormLine}: ${message}`);
    }
    if (this.shortElementLine) {
      warn(model, 'obj-element', `line ${this.shortElementLine}: faces and lines with too few corners are skipped.`);
    }
    if (parts.every((part) => part.elements === 0)) {
      warn(model, 'obj-no-faces', 'There are no faces, so the vertices are shown as points. The file may be cut off.');
    }
  }

  /** OBJ has no mark for its end, so a cut shows only by what is left hanging. */
  #checkEnd({ positions, uvs, normals, parts }: ObjDocument, faults: Faults, model: ModelData): void {
    const faces = parts.reduce((sum, part) => sum + (part.topology === 'triangles' ? part.elements : 0), 0);
    const place = this.unterminated && `line ${this.unterminated.line}`;
    if (faces < this.#statedFaces) {
      const problem = `its header promises ${this.#statedFaces} faces, but it has ${faces}`;
      if (place) throw faults.truncated(place, problem);
      warn(model, 'obj-count', `The file may be cut off: ${problem}.`);
    }
    const isPointCloud = parts.length === 0 && uvs.count === 0 && [0, positions.count].includes(normals.count);
    const isUsed = [positions, uvs, normals].some(
      ({ count }, field) => count > 0 && this.#ahead[field].index === count,
    );
    if (this.unterminated?.isVertex && !isPointCloud && !isUsed) {
      throw faults.truncated(place, 'it ends in the middle of its vertices');
    }
  }
}
