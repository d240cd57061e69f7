/** What one file may hold. Each is checked before the memory that it guards is taken. */
export const LIMITS = {
  /** Bytes of a file that is read whole: glTF, GLB, a buffer, an MTL library or an image. */
  wholeFileBytes: 2 ** 31 - 1,
  /** Bytes of a file that is streamed: OBJ. */
  streamedFileBytes: 2 ** 34,
  /** Bytes of JSON or MTL, which must fit one string. */
  textBytes: 500_000_000,
  /** Bytes that a model's compressed or embedded data may expand to. */
  decodedBytes: 2 ** 32,
  lineBytes: 2 ** 24,
  vertices: 100_000_000,
  /** Corners of all faces, lines and points, not counting instances. */
  corners: 300_000_000,
  polygonCorners: 100_000,
  nodes: 2_000_000,
  /** Of all nodes' paths of names together. */
  pathBytes: 2 ** 30,
  nodeDepth: 1000,
  propertyDepth: 64,
  sideFiles: 10_000,
} as const;

/** Far past any real scene, and small enough that a product of two stays finite in single precision. */
export const LARGEST_COORDINATE = 1e18;

export type Limit = keyof typeof LIMITS;
