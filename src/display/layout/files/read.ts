import type { Bundle } from '../../../files/bundle.ts';
import { Faults } from '../../../files/faults.ts';
import { decodeText, parseJson } from '../../../saving/world/json.ts';
import { displayLayout } from '../check.ts';
import type { DisplayLayout } from '../types.ts';

export async function readDisplay(file: Bundle): Promise<DisplayLayout> {
  const faults = new Faults(file.name);
  return displayLayout(parseJson(decodeText(await file.bytes(), faults), faults) as never);
}
