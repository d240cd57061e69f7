import { messageOf } from '../../core/errors.ts';
import { Material } from '../../scene/material.ts';
import { Faults, quote } from '../faults.ts';
import type { ModelBuilder } from '../model-builder.ts';
import { type MaterialData, warn } from '../model-data.ts';
import type { ReadContext } from '../reader.ts';
import { remember } from '../remember.ts';
import { baseName, withoutExtension } from '../sources/paths.ts';
import { hasLinearColors } from './document.ts';
import { Inheritance } from './inheritance.ts';
import { convertMaterial, OWN_VARIABLE } from './material.ts';
import { type Block, parseScript } from './script.ts';

interface Defined {
  block: Block;
  /** The path of its script. */
  from: string;
  isLinear: boolean;
}

/** What OGRE gives a submesh with no material of its own. */
const BUILT_IN = /^(BaseWhite|BaseWhiteNoLighting|_missing_material_|)$/;
/** Guessing stops here, so that materials that are missing cannot use up the limit of side files. */
const MOST_TRIED = 3000;
const USUAL_FOLDERS = ['', 'materials/', 'materials/scripts/'];

/** The materials of one scene, from the scripts that it names and those that are named after its parts. */
export class MaterialLibrary {
  readonly #context: ReadContext;
  readonly #builder: ModelBuilder;
  readonly #folders: readonly string[];
  readonly #inheritance: Inheritance;
  readonly #tried = new Set<string>();
  readonly #read = new Set<string>();
  readonly #defined = new Map<string, Defined>();
  readonly #numbers = new Map<string, Promise<number | undefined>>();

  /** `folders` are where else to look, each with its final slash. */
  constructor(context: ReadContext, builder: ModelBuilder, folders: readonly string[] = []) {
    this.#context = context;
    this.#builder = builder;
    this.#folders = [...USUAL_FOLDERS, ...folders];
    this.#inheritance = new Inheritance(builder.faults, (name, heir) => {
      const base = this.#defined.get(name)?.block;
      if (!base) {
        const problem = `${quote(heir.name || heir.kind)} inherits from ${quote(name)}, which is in no script that was read`;
        builder.warn('material', `${problem}. Import the one that has it.`);
      }
      return base;
    });
  }

  /** Reads a script and those that it imports. One that is only a guess needs no warning if it is not there. */
  async addScript(reference: string, isGuess = false, holder?: string): Promise<void> {
    const key = `${holder} ${reference}`;
    if (this.#tried.has(key)) return;
    this.#tried.add(key);
    const file = await this.#context.sideFile(reference, holder);
    const name = quote(reference);
    if (!file.found && !isGuess) warn(this.#builder.model, file.code, `Script ${name} ${file.problem}. ${file.remedy}`);
    if (!file.found || this.#read.has(file.path)) return;
    this.#read.add(file.path);
    const { blocks, imports, problem } = parseScript(file.bytes, new Faults(`${this.#context.name}: script ${name}`));
    if (problem) this.#builder.warn('script', `Script ${name}: ${problem}, so some materials may be missing. Mend it.`);
    const isLinear = hasLinearColors(file.bytes);
    for (const block of blocks) {
      // Maya's names have colons, which its exporters leave unquoted.
      const whole = [block.name, ...block.bases].join(':');
      if (!this.#defined.has(block.name)) this.#defined.set(block.name, { block, from: file.path, isLinear });
      if (!this.#defined.has(whole))
        this.#defined.set(whole, { block: { ...block, name: whole, bases: [] }, from: file.path, isLinear });
    }
    for (const imported of imports) await this.addScript(imported, false, file.path);
  }

  /** Its number in the model. `mesh` is the file that uses it. */
  numberOf(name: string, mesh = ''): Promise<number | undefined> {
    return remember(this.#numbers, name, async () => {
      const isBuiltIn = BUILT_IN.test(name);
      const stems = [this.#context.name, mesh].map((path) => withoutExtension(baseName(path)));
      const guesses = [...stems, name.replaceAll('/', '_'), name.split('/')[0], 'Scene'].filter(Boolean);
      const paths = this.#folders.flatMap((folder) => guesses.map((stem) => `${folder}${stem}.material`));
      for (const path of isBuiltIn ? [] : [`${withoutExtension(mesh) || stems[0]}.material`, ...paths]) {
        if (!this.#defined.has(name) && this.#tried.size < MOST_TRIED) await this.addScript(path, true);
      }
      const defined = this.#defined.get(name);
      if (defined) return this.#add(defined);
      if (!isBuiltIn) {
        const remedy = `Put it in ${quote(`${stems[0]}.material`)}, or name its script in the scene's <externals>.`;
        this.#builder.warn('material', `Material ${quote(name)} was not found, so it is drawn grey. ${remedy}`);
      }
    });
  }

  #add({ block, from, isLinear }: Defined): number {
    const note = (problem: string): void =>
      this.#builder.warn('material', `Material ${quote(block.name)}: ${problem}.`);
    const whole = this.#inheritance.whole(block);
    const source = convertMaterial(whole, { from, isLinear, note });
    const own: MaterialData['values'] = {};
    for (const [key, variable = '', ...words] of whole.properties) {
      if (key !== 'set' || !variable.startsWith(OWN_VARIABLE)) continue;
      try {
        const value = { [variable.slice(OWN_VARIABLE.length)]: JSON.parse(words.join(' ')) };
        new Material(value);
        Object.assign(own, value);
      } catch (error) {
        note(`${variable} is ignored (${messageOf(error)})`);
      }
    }
    const whenMapped = Object.keys(source.maps).map((slot) => [slot, { ...source.whenMapped?.[slot], ...own }]);
    const values = { ...source.values, ...own };
    return this.#builder.materials.add({ ...source, values, whenMapped: Object.fromEntries(whenMapped) });
  }
}
