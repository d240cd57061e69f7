import { CycloramaError } from '../../../core/errors.ts';
import type { Bundle } from '../../../files/bundle.ts';
import { Faults, withFile } from '../../../files/faults.ts';
import { latin1 } from '../../../files/images/inspect.ts';
import { baseName, withSlashes } from '../../../files/sources/paths.ts';
import { Xml } from '../../../files/xml.ts';
import { decodeText, isObject, type JsonObject, parseJson } from '../../../saving/world/json.ts';
import { layoutOf } from '../check.ts';
import { LONGEST_NAME } from '../limits.ts';
import { type StereoOptions, withStereo } from '../stereo.ts';
import type { DisplayLayout } from '../types.ts';
import { mpcdiIn, readMpcdi } from './mpcdi.ts';
import { Part } from './part.ts';
import { readSgct } from './sgct/cluster.ts';
import { bytesOf, SideFiles } from './side-files.ts';

/** It is checked twice: first to learn which files it names, and for screens of which shape. */
async function readOwn(json: JsonObject, files: SideFiles, name: string, hasChoice: boolean): Promise<DisplayLayout> {
  if (json.version === undefined) {
    const remedy = 'Add "version": 1. If it is meant for SGCT, it lacks its "nodes".';
    throw new CycloramaError('file-malformed', 'it states no version', { remedy });
  }
  const { $schema: _, ...description } = json;
  const reads: (() => Promise<unknown>)[] = [];
  layoutOf(description, (reference, kind, aspect) => {
    reads.push(async () => (kind === 'mask' ? files.mask(reference) : (await files.mesh(reference, aspect))?.warp));
    return null;
  });
  const found: unknown[] = [];
  for (const read of reads) found.push(await read());
  return layoutOf({ name, ...description }, () => found.shift(), hasChoice);
}

/** The name of the first element that is in no comment. */
function rootOf(xml: string): string | undefined {
  for (const [, name] of xml.matchAll(/<!--[\s\S]*?(?:-->|$)|<(?:\w+:)?(\w+)/g)) if (name) return name;
}

async function readAny(file: Bundle, hasChoice: boolean): Promise<DisplayLayout> {
  const files = new SideFiles(file);
  const faults = new Faults(file.name);
  const name = baseName(withSlashes(file.name))
    .replace(/(\.(display|json|mpcdi|xml|zip))+$/i, '')
    .slice(0, LONGEST_NAME);
  if (file.isFolder || latin1(await file.head(), 0, 2) === 'PK') return readMpcdi(await mpcdiIn(file), files, name);
  const bytes = await bytesOf(file, 'textBytes');
  const text = decodeText(bytes, faults).trimStart();
  const root = text.startsWith('<') && rootOf(text);
  const reading = { file, files, hasChoice };
  if (root === 'MPCDI') return readMpcdi(file, files, name, bytes);
  if (root === 'Cluster')
    return readSgct(Part.ofXml(new Xml(bytes, faults, { name: 'an SGCT file', root }).root), name, reading);
  const json = /^[{/]/.test(text) && parseJson(decodeText(bytes, faults), faults);
  if (!isObject(json)) {
    const remedy = "Give a display's JSON, an SGCT configuration in JSON or XML, or MPCDI.";
    throw new CycloramaError('file-unsupported', 'this is not a display file', { remedy });
  }
  const isSgct = Object.keys(json).some((key) => /^(masteraddress|nodes)$/i.test(key));
  return isSgct ? readSgct(Part.ofJson(json), name, reading) : readOwn(json, files, name, hasChoice);
}

/** Tells the formats apart by their content. */
export async function readDisplay(file: Bundle, options: StereoOptions): Promise<DisplayLayout> {
  try {
    return withStereo(await readAny(file, options.stereo !== undefined), options);
  } catch (error) {
    throw withFile(file.name, error);
  }
}
