// Controls that choose a node or an asset.
import type { Asset } from '../../core/asset.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import type { Engine } from '../../engine.ts';
import { originOf } from '../../files/origin.ts';
import type { Geometry } from '../../geometry/geometry.ts';
import { box, capsule, cone, cylinder, plane, sphere, torus } from '../../geometry/primitives.ts';
import { type Material, material } from '../../scene/material.ts';
import { button, element } from '../dom.ts';
import { icon } from '../icons.ts';
import { type MenuItem, matching, openMenu } from '../menu.ts';
import { iconOf } from '../node-icon.ts';
import { Outline } from '../tree/outline.ts';
import { plainName, setText, titleOf } from '../words.ts';
import type { Binding, Control } from './binding.ts';

const MOST_OFFERED = 100;

function picker(
  binding: Binding,
  describe: () => string,
  items: (query: string, root: HTMLElement) => MenuItem[],
): Control {
  const text = element('span');
  const open = (): void => openMenu(root, (query) => items(query, root), { label: binding.label, search: true });
  const root = button({ class: 'text picker', 'aria-haspopup': 'listbox' }, open, text, icon('down'));
  const refresh = (): void => {
    if (text.textContent !== describe()) root.ariaLabel = `${binding.label}: ${describe()}`;
    setText(text, describe());
  };
  return { root, refresh };
}

/** With no query, those near the top of the tree. */
function findNodes(world: World, query: string): Node[] {
  const outline = new Outline(world);
  outline.search(query);
  for (const root of world.roots.slice(0, MOST_OFFERED)) outline.setOpen(root, true);
  outline.update();
  outline.dispose();
  return outline.rows.slice(0, MOST_OFFERED);
}

export function nodeControl(binding: Binding<Node | null>): Control {
  const describe = (): string => {
    const { value } = binding;
    return value ? `${titleOf(value)}${value.alive ? '' : ' (deleted)'}` : 'None';
  };
  return picker(binding, describe, (query, root) => [
    ...(query ? [] : [{ label: 'None', run: () => binding.commit(root, () => null) }]),
    ...findNodes(binding.editor.world, query).map((node) => ({
      label: titleOf(node),
      icon: iconOf(node),
      note: node.parent ? titleOf(node.parent) : '',
      run: () => binding.commit(root, () => node),
    })),
  ]);
}

function titleOfAsset(asset: Asset | null): string {
  if (!asset) return 'None';
  const { name } = asset.values as { name?: string };
  const made = asset.recipe && plainName(asset.recipe.generator);
  const triangles = asset.kind === 'geometry' && `${(asset as Geometry).triangleCount.toLocaleString('en')} triangles`;
  return name || originOf(asset)?.fileName || made || triangles || plainName(asset.kind);
}

export const SHAPES = {
  Box: box,
  Sphere: sphere,
  Cylinder: cylinder,
  Cone: cone,
  Capsule: capsule,
  Plane: plane,
  Torus: torus,
};

/** By kind of asset: what a file picker offers, and what opens the file. */
const FROM_FILES: Record<string, [accept: string, open: 'loadTexture' | 'loadSound'] | undefined> = {
  texture: ['image/*,.hdr,.exr,.ktx2,.dds,.tga', 'loadTexture'],
  sound: ['audio/*', 'loadSound'],
};

export function assetControl(binding: Binding<Asset | null>, kind: string): Control {
  const { engine, world } = binding.editor;
  const offers = (root: HTMLElement): MenuItem[] => {
    const set = (asset: Asset | null): void => void binding.commit(root, () => asset);
    const made = (label: string, make: () => Asset | null): MenuItem => ({ label, run: () => set(make()) });
    const [accept, open] = FROM_FILES[kind] ?? [];
    const chooseFile = (): void => {
      const input = Object.assign(element('input', { type: 'file' }), { accept });
      const load = async ([file]: FileList | File[]): Promise<void> =>
        set(await (engine as Engine)[open as 'loadTexture'](file, { name: file.name }));
      input.addEventListener('change', () => load(input.files ?? []).catch((error) => binding.refuse(root, error)));
      input.click();
    };
    const own = binding.value as Material | null;
    const used = [...world.assets].filter((asset) => asset.kind === kind && asset !== own && !asset.recipe);
    return [
      made('None', () => null),
      ...(open ? [{ label: 'From a file…', run: chooseFile }] : []),
      ...(kind === 'geometry' ? Object.entries(SHAPES).map(([label, make]) => made(label, () => make())) : []),
      ...(kind === 'material' ? [made('A new material', () => material())] : []),
      ...(kind === 'material' && own ? [made('A copy, for this alone', () => material(own.values as never))] : []),
      ...used.map((asset) => ({ ...made(titleOfAsset(asset), () => asset), group: 'In the world' })),
    ];
  };
  return picker(
    binding,
    () => titleOfAsset(binding.value),
    (query, root) => matching(offers(root), query).slice(0, MOST_OFFERED),
  );
}
