// What every `Store` must do.
import { expect, onTestFinished, test } from 'vitest';

const bytes = (text: string) => new TextEncoder().encode(text);
const textsIn = ({ rows }) =>
  Object.fromEntries([...rows].map(([key, value]) => [key, new TextDecoder().decode(value)]));
const commitOf = (fence: number, key: string, rows: Record<string, string | null>) => ({
  fence,
  key,
  rows: new Map(Object.entries(rows).map(([name, text]) => [name, text === null ? null : bytes(text)])),
});

/** `newPlace()` gives a function that opens one and the same empty place again and again, holding `maxBytes` at most. */
export function testStore(newPlace: () => (options?: { maxBytes?: number }) => Promise<object>): void {
  async function opened(options?: object) {
    const open = newPlace();
    const place = {
      store: await open(options),
      async reopen() {
        await place.store.close();
        place.store = await open();
        return place.store;
      },
    };
    onTestFinished(() => place.store.close());
    return place;
  }

  test('writes, replaces and deletes rows, and keeps them when it is closed', async () => {
    const { store, reopen } = await opened();
    const { fence, rows } = await store.open('a');
    expect(rows.size).toBe(0);
    await store.commit('a', commitOf(fence, '1', { x: 'one', y: 'two', z: 'three' }));
    await store.commit('a', commitOf(fence, '2', { x: 'new', y: null, never: null }));
    await store.commit('a', commitOf(fence, '3', {}));
    expect(textsIn(await (await reopen()).open('a'))).toEqual({ x: 'new', z: 'three' });
  });

  test('keeps any name and any bytes', async () => {
    const { store } = await opened();
    const room = `'); DROP TABLE rooms; --`;
    const all = Uint8Array.from({ length: 3e6 }, (_, at) => at * 7);
    const rows = new Map([
      [`node ["é'\\"?%", "🙂"]`, all.subarray(5, 300)],
      ['', Uint8Array.of(0)],
      ['empty', new Uint8Array(0)],
      ['large', all],
      ['Large', Uint8Array.of(1)],
    ]);
    await store.commit(room, { fence: (await store.open(room)).fence, key: '?', rows });
    const hex = (map) => [...map].map(([key, value]) => `${key} ${Buffer.from(value).toString('hex')}`).sort();
    expect(hex((await store.open(room)).rows).join() === hex(rows).join()).toBe(true);
  });

  test('takes more rows in a commit than a statement has parameters', async () => {
    const { store } = await opened();
    const many = (value) => Object.fromEntries(Array.from({ length: 40_000 }, (_, at) => [at, value(at)]));
    const { fence } = await store.open('a');
    await store.commit('a', commitOf(fence, '1', many(String)));
    await store.commit(
      'a',
      commitOf(
        fence,
        '2',
        many((at) => (at === 39_999 ? 'last' : null)),
      ),
    );
    expect(textsIn(await store.open('a'))).toEqual({ 39999: 'last' });
  });

  test('keeps rooms apart, even when they commit at once with the same keys', async () => {
    const { store } = await opened();
    const names = ['a', 'b', 'A'];
    const fences = await Promise.all(names.map(async (name) => (await store.open(name)).fence));
    await Promise.all(names.map((name, at) => store.commit(name, commitOf(fences[at], 'same', { x: name }))));
    for (const name of names) expect(textsIn(await store.open(name))).toEqual({ x: name });
  });

  test('refuses a commit from before the room was last opened, and one for a room that never was', async () => {
    const { store, reopen } = await opened();
    const [first, second] = [await store.open('a'), await store.open('a')];
    expect(second.fence).toBeGreaterThan(first.fence);
    const fenced = { name: 'CycloramaError', code: 'store-fenced' };
    await expect(store.commit('a', commitOf(first.fence, '1', { x: 'old' }))).rejects.toMatchObject(fenced);
    await expect(store.commit('b', commitOf(second.fence, '1', { x: 'lost' }))).rejects.toMatchObject(fenced);
    await store.commit('a', commitOf(second.fence, '1', { y: 'new' }));
    const third = await (await reopen()).open('a');
    expect(third.fence).toBeGreaterThan(second.fence);
    expect(textsIn(third)).toEqual({ y: 'new' });
  });

  test('does not store a commit twice, and owns to it even after a takeover', async () => {
    const { store } = await opened();
    const { fence } = await store.open('a');
    const first = commitOf(fence, '1', { x: 'first' });
    await store.commit('a', first);
    await store.commit('a', commitOf(fence, '2', { x: 'second' }));
    await store.commit('a', first);
    await store.open('a');
    await store.commit('a', first);
    expect(textsIn(await store.open('a'))).toEqual({ x: 'second' });
  });

  test('stores nothing of a commit that does not fit, and goes on', async () => {
    const { store, reopen } = await opened({ maxBytes: 200_000 });
    const { fence } = await store.open('a');
    await store.commit('a', commitOf(fence, '1', { x: 'kept', y: 'kept' }));
    const large = commitOf(fence, '2', { x: 'lost', y: null, z: 'z'.repeat(1e6) });
    await expect(store.commit('a', large)).rejects.toMatchObject({ code: 'store-full' });
    await store.commit('a', commitOf(fence, '2', { w: 'fits' }));
    expect(textsIn(await (await reopen()).open('a'))).toEqual({ x: 'kept', y: 'kept', w: 'fits' });
  });

  test('fails once it is closed', async () => {
    const { store } = await opened();
    const { fence } = await store.open('a');
    await store.close();
    await expect(store.commit('a', commitOf(fence, '1', { x: 'late' }))).rejects.toMatchObject({
      code: 'store-failed',
    });
  });
}
