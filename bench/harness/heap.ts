import type { CDPSession } from 'playwright-core';

/** Every live memory, however it was made. DevTools leaves these out of its array-buffer total. */
async function webAssemblyBytes(devtools: CDPSession): Promise<number> {
  const { result: prototype } = await devtools.send('Runtime.evaluate', { expression: 'WebAssembly.Memory.prototype' });
  const { objects } = await devtools.send('Runtime.queryObjects', { prototypeObjectId: prototype.objectId as string });
  const { result } = await devtools.send('Runtime.callFunctionOn', {
    objectId: objects.objectId,
    functionDeclaration: 'function () { return this.reduce((sum, memory) => sum + memory.buffer.byteLength, 0); }',
    returnByValue: true,
  });
  return result.value;
}

/** JavaScript's heap after a collection, with its array buffers and WebAssembly memories, in megabytes. */
export async function measureHeap(devtools: CDPSession): Promise<{ heapMb: number; webAssemblyMb: number }> {
  // Array buffers are freed after the collection that finds them dead, so it takes two.
  await devtools.send('HeapProfiler.collectGarbage');
  await devtools.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await devtools.send('Runtime.getHeapUsage');
  const webAssembly = await webAssemblyBytes(devtools);
  return { heapMb: (usedSize + backingStorageSize + webAssembly) / 1e6, webAssemblyMb: webAssembly / 1e6 };
}
