import bidiFactory from 'bidi-js';
import { blankTexture, Camera, CameraTexture, CameraWindow, createEngine, Mesh, material, plane } from 'cyclorama';
import { encode } from 'cyclorama/saving';
import { HudText, Label, Text } from 'cyclorama/ui';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { distanceField, FIELD_RANGE } from '../../src/ui/draw/distance-field.ts';
import { layOut } from '../../src/ui/text/layout.ts';
import { Roster } from '../../src/ui/text/roster.ts';
import { wordsOf } from '../../src/ui/text/words.ts';

const count = (text: string) => [...new Intl.Segmenter().segment(text)].length;
const SEEDED = { seed: 6, numRuns: 200 };

/** The lines as they are seen, in a font whose characters are all one em wide. */
function linesOf(text: string, width = Infinity, more = {}) {
  const { words, lines } = layOut(text, { width, align: 'start', direction: 'auto', ...more }, count);
  const seen = Array.from({ length: lines }, () => '');
  for (const { text: word, rtl, line, x } of words)
    seen[line] += ' '.repeat(x - count(seen[line])) + (rtl ? [...word].reverse().join('') : word);
  return seen;
}

describe('lines', () => {
  test.each([
    ['one two three four', 8, ['one two', 'three', 'four']],
    ['well-known 3.14 and -5', 6, ['well-', 'known', '3.14', 'and -5']],
    ['keep 10\u00a0kg whole', 8, ['keep', '10\u00a0kg', 'whole']],
    ['a\r\nb\n\n  c  ', 9, ['a', 'b', '', '  c']],
    ['abcdefghij', 4, ['abcd', 'efgh', 'ij']],
    ['あいう。「えお」', 3, ['あい', 'う。', '「え', 'お」']],
    ['ภาษาไทยง่ายมาก', 6, ['ภาษา', 'ไทยง่าย', 'มาก']],
    ['e\u0301e\u0301e\u0301👩‍👩‍👧🇯🇵', 1, ['e\u0301', 'e\u0301', 'e\u0301', '👩‍👩‍👧', '🇯🇵']],
  ])('%j wraps at %i', (text, width, expected) => expect(linesOf(text, width)).toEqual(expected));

  test('each paragraph starts from its own side', () => {
    expect(linesOf('abcdef\nאב\nab')).toEqual(['abcdef', '    בא', 'ab']);
    expect(linesOf('abcdef\nab', Infinity, { align: 'center' })).toEqual(['abcdef', '  ab']);
    expect(linesOf('ab!', Infinity, { direction: 'rtl' })).toEqual(['!ab']);
    expect(linesOf('אב 🔥 גד')).toEqual(['דג 🔥 בא']);
    expect(linesOf('אב גד הו', 5)).toEqual(['דג בא', '   וה']);
  });

  test('words come in the order that the bidirectional algorithm gives characters', () => {
    const bidi = bidiFactory();
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...'abאבعر12١ ,.-%'), maxLength: 30 }), (loose) => {
        const text = loose.trim();
        const expected = bidi.getReorderedString(text, bidi.getEmbeddingLevels(text));
        expect(linesOf(text)[0]).toBe(expected);
      }),
      SEEDED,
    );
  });

  test('any text is split with nothing lost, and wraps within its width', () => {
    fc.assert(
      fc.property(
        fc.string({ unit: 'binary' }),
        fc.string({ unit: fc.constantFrom(...'ab 1-、語ก') }),
        fc.integer({ min: 1, max: 9 }),
        (wild, tame, width) => {
          expect(
            wordsOf(wild)
              .map(({ text }) => text)
              .join(''),
          ).toBe(wild);
          expect(layOut(wild, { width, align: 'end', direction: 'rtl' }, count).width).toBeGreaterThanOrEqual(0);
          const lines = linesOf(tame, width);
          expect(lines.join('').replaceAll(' ', '')).toBe(tame.replaceAll(' ', ''));
          for (const line of lines) expect(count(line)).toBeLessThanOrEqual(width);
        },
      ),
      SEEDED,
    );
  });

  test('all numbers are made of the same pieces', () => {
    const pieces = new Set(
      Array.from({ length: 3000 }, (_, i) => wordsOf(`t=${(i / 7).toFixed(2)}s`))
        .flat()
        .map(({ text }) => text),
    );
    expect(pieces.size).toBe(13);
  });
});

test('the distance field of a disc is the distance to its circle', () => {
  const [side, radius, middle] = [48, 17.3, 24.2];
  const inside = (x: number, y: number) => radius - Math.hypot(x - middle, y - middle);
  const coverage = Uint8Array.from({ length: side * side }, (_, at) => {
    let sum = 0;
    for (let i = 0; i < 1024; i++)
      sum += Number(inside((at % side) + ((i % 32) + 0.5) / 32, Math.floor(at / side) + ((i >> 5) + 0.5) / 32) > 0);
    return Math.round((255 * sum) / 1024);
  });
  const errors = [...distanceField(coverage, side, side)].map((value, at) => {
    const exact = Math.max(-2, Math.min(2, inside((at % side) + 0.5, Math.floor(at / side) + 0.5)));
    return Math.abs((value / 255 - 0.5) * FIELD_RANGE - exact);
  });
  expect(Math.max(...errors)).toBeLessThan(0.12);
});

test('text past its limit is refused, and what was there stays', async () => {
  const { world } = await createEngine();
  const node = world.spawn({}, Text({ text: 'x'.repeat(20_000) }));
  expect(() => node.set(Text, { text: 'x'.repeat(20_001) })).toThrow(/Text\.text.*at most 20000 characters/);
  expect(() => Label({ text: 'x'.repeat(1001) })).toThrow(/at most 1000 characters/);
  expect(() => HudText({ text: 5 })).toThrow(/a string/);
  expect(node.get(Text).text).toHaveLength(20_000);
});

test('a roster that follows changes equals one made afresh', async () => {
  const { world } = await createEngine();
  const summary = ({ members }) => members.map(({ node, ...rest }) => ({ id: node.id, ...rest }));
  const edits = [
    (node, n) => world.spawn({ parent: n % 2 ? node : null }, Text({ text: `${n}` })),
    (node) => world.spawn({ parent: node }),
    (node) => node?.destroy(),
    (node) => node && world.transaction(() => node.destroy()).revert(),
    (node, n) => node?.set(Text, { size: n + 1 }),
    (node) => node?.remove(Text),
    (node, n) => node?.override(Text, { text: `own ${n}` }),
    (node) => node?.clearOverride(Text),
    (node, n) => node?.setPosition(n, 0, 0),
    (node, n) => node?.override({ position: [0, n, 0], visible: n % 2 === 0 }),
    (node) => node?.setParent(null),
    (node) => node && Object.assign(node, { visible: !node.visible }),
  ];
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(edits.length - 1), fc.nat(20), fc.boolean()), { minLength: 20, maxLength: 60 }),
      (steps) => {
        world.clear();
        const [roster, fresh] = [new Roster(world, Text), new Roster(world, Text)];
        for (const [edit, n, looks] of steps) {
          const nodes = [];
          world.traverse((node) => nodes.push(node));
          edits[edit](nodes[n % nodes.length], n);
          if (looks) roster.update();
        }
        for (const one of [roster, fresh]) one.update();
        expect(summary(roster)).toEqual(summary(fresh));
        for (const one of [roster, fresh]) one.close();
      },
    ),
    SEEDED,
  );
});

test('texts, labels and cameras come back from a world file, with the texture still shared', async () => {
  const [engine, other] = [await createEngine(), await createEngine()];
  const texture = blankTexture();
  const parts = [
    Text({ text: '<b>"مرحبا"\n👋', size: 0.3, facing: 'eye', outline: 0.1, background: 'navy' }),
    HudText({ text: 'Score', anchor: 'bottom', offset: [3, -4] }),
    Label({ text: 'Valve', point: [1, 2, 3], behind: 'dim', background: null }),
    CameraWindow({ left: 0.1, border: 4 }),
  ];
  engine.world.spawn({ name: 'all' }, ...parts, Camera(), CameraTexture({ texture, width: 64, rate: 5 }));
  engine.world.spawn({ name: 'screen' }, Mesh({ geometry: plane(), material: material({ colorMap: texture }) }));
  const { files } = await encode(engine, 'a.world.json');
  expect([...files.keys()]).toEqual(['a.world.json']);
  await other.load(files.get('a.world.json'), { name: 'a.world.json' });
  const all = other.world.find('all');
  for (const { type, values } of parts) expect(all.get(type)).toEqual(values);
  expect(all.get(CameraTexture)).toMatchObject({ width: 64, rate: 5 });
  expect(all.get(CameraTexture).texture).toBe(other.world.find('screen').get(Mesh).material.values.colorMap.texture);
  expect(other.observer.camera).toBeNull();
});
