import { type Faults, quote } from '../faults.ts';
import { LARGEST_COORDINATE } from '../limits.ts';
import type { Triple } from '../model-data.ts';
import { child, children, type FbxFile, type FbxRecord, type Value } from './record.ts';

/** A connection, as seen from one end. */
export interface Link {
  object: FbxObject;
  /** Of the object that is connected to; empty for that object as a whole. */
  property: string;
}

const isUsable = (value: Value | undefined): value is number =>
  typeof value === 'number' && Math.abs(value) <= LARGEST_COORDINATE;

/** The named values of a record, over those of a template. */
export class Properties {
  readonly #own = new Map<string, Value[]>();
  readonly #template: Properties | undefined;
  /** Where a property's values start, after its name, types and flags. */
  readonly #start: number;

  constructor(record: FbxRecord | undefined, template?: Properties) {
    const modern = child(record, 'Properties70');
    this.#start = modern ? 4 : 3;
    this.#template = template;
    for (const { values } of (modern ?? child(record, 'Properties60'))?.children ?? [])
      this.#own.set(String(values[0]), values);
  }

  /** Whether the record itself gives it. */
  has(name: string): boolean {
    return this.#own.has(name);
  }

  number(name: string): number | undefined {
    const value = this.#own.get(name)?.[this.#start];
    return isUsable(value) ? value : this.#template?.number(name);
  }

  triple(name: string): Triple | undefined {
    const values = this.#own.get(name)?.slice(this.#start, this.#start + 3);
    return values?.length === 3 && values.every(isUsable) ? (values as Triple) : this.#template?.triple(name);
  }

  text(name: string): string {
    const value = this.#own.get(name)?.[this.#start];
    return typeof value === 'string' ? value : '';
  }

  /** Those that the author added, less the ones that exporters flag so too. */
  custom(): Record<string, unknown> | undefined {
    const entries: [string, unknown][] = [];
    for (const [name, all] of this.#own) {
      if (!String(all[this.#start - 1]).includes('U') || EXPORTERS_OWN.test(name)) continue;
      const values = all.slice(this.#start).filter((value) => typeof value === 'string' || isUsable(value));
      if (/^bool/i.test(String(all[1]))) entries.push([name, Boolean(values[0])]);
      else if (/^(vector|color)/i.test(String(all[1]))) entries.push([name, values]);
      else if (values.length > 0 && values[0] !== '') entries.push([name, values[0]]);
    }
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }
}

const EXPORTERS_OWN = /^(currentUVSet|MaxHandle|lockInfluenceWeights|filmboxTypeID|mr displacement .*)$/;

export class FbxObject {
  readonly record: FbxRecord;
  /** As `Model` or `Deformer`. */
  readonly kind: string;
  /** As `Mesh` or `Cluster`. */
  readonly type: string;
  readonly name: string;
  /** What is connected to this, in the file's order. */
  readonly inputs: Link[] = [];
  /** What this is connected to. */
  readonly outputs: Link[] = [];
  readonly #template: Properties | undefined;
  #properties: Properties | undefined;

  constructor(record: FbxRecord, template?: Properties) {
    const [name = '', type = ''] = record.values.slice(record.values.length > 2 ? 1 : 0).map(String);
    this.record = record;
    this.kind = record.name;
    this.type = type;
    this.name = name.replace(/^\w*::/, '');
    this.#template = template;
  }

  get properties(): Properties {
    this.#properties ??= new Properties(this.record, this.#template);
    return this.#properties;
  }

  /** For messages. */
  get place(): string {
    return `${this.kind} ${quote(this.name)}`;
  }

  /** The objects of a kind that are connected to this as a whole. */
  parts(kind: string, type?: string): FbxObject[] {
    return this.inputs
      .filter(({ object, property }) => !property && object.kind === kind && (type ?? object.type) === object.type)
      .map(({ object }) => object);
  }
}

/** A file's objects, joined by its connections. */
export class FbxDocument {
  readonly file: FbxFile;
  readonly settings: Properties;
  /** Before version 7, names stand for ids, and a mesh's data and a light's settings lie in the model itself. */
  readonly isLegacy: boolean;
  readonly objects: FbxObject[] = [];
  readonly #byId = new Map<Value, FbxObject>();

  constructor(file: FbxFile) {
    const { root } = file;
    this.file = file;
    this.isLegacy = file.version < 7000;
    checkWhole(file, file.faults);
    const objects = child(root, 'Objects');
    this.settings = new Properties(child(root, 'GlobalSettings') ?? child(objects, 'GlobalSettings'));
    const templates = new Map(
      children(child(root, 'Definitions'), 'ObjectType').map((type) => [
        type.values[0],
        new Properties(child(type, 'PropertyTemplate')),
      ]),
    );
    for (const record of objects?.children ?? []) {
      // The attributes' one template is that of whichever kind came first.
      const object = new FbxObject(record, record.name === 'NodeAttribute' ? undefined : templates.get(record.name));
      this.objects.push(object);
      if (!this.#byId.has(record.values[0])) this.#byId.set(record.values[0], object);
    }
    for (const { values } of child(root, 'Connections')?.children ?? []) {
      const [ends, source] = values;
      const [target, property = ''] = values.slice(ends === 'PO' || ends === 'PP' ? 3 : 2);
      const [from, to] = [this.find(source), this.find(target)];
      if (!from || !to) continue;
      from.outputs.push({ object: to, property: String(property) });
      to.inputs.push({ object: from, property: String(property) });
    }
  }

  find(id: Value): FbxObject | undefined {
    return this.#byId.get(id);
  }

  all(kind: string): FbxObject[] {
    return this.objects.filter((object) => object.kind === kind);
  }
}

function checkWhole({ root, version, isText }: FbxFile, faults: Faults): void {
  if (version < 6000)
    throw faults.unsupported(
      undefined,
      `FBX version ${version} is too old to be read`,
      'Export it as FBX 2011 or later.',
    );
  // Text has no mark for its end, so a cut between sections shows only by what is absent.
  const missing = (isText ? ['Objects', 'Connections'] : ['Objects']).find((name) => !child(root, name));
  if (!missing) return;
  const last = root.children.at(-1);
  const place = `${isText ? 'line' : 'byte'} ${last?.at ?? Number(isText)}`;
  const problem = `no ${missing} section follows${last ? ` ${quote(last.name)}` : ''}`;
  throw isText ? faults.truncated(place, problem) : faults.malformed(place, problem);
}
