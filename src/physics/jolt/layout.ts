// Where Jolt keeps what is read straight from its heap, in bytes. `test/physics/runtime.test.ts` holds these against its calls.

/** In a `Body`. The position is that of the centre of mass. */
export const BODY_POSITION = 0;
export const BODY_ROTATION = 16;
export const BODY_LOW = 32;
export const BODY_HIGH = 48;
export const BODY_MOTION = 68;
export const BODY_USER_DATA = 72;
export const BODY_FRICTION = 92;
export const BODY_RESTITUTION = 96;
export const BODY_ID = 100;
export const BODY_LAYER = 104;
export const BODY_MOTION_TYPE = 110;
export const DYNAMIC = 2;

/** In its `MotionProperties`. */
export const MOTION_VELOCITY = 0;
export const MOTION_SPIN = 16;
export const MOTION_INVERSE_MASS = 88;
export const MOTION_AWAKE_INDEX = 112;

/** In a `ContactManifold`. */
export const MANIFOLD_BASE = 0;
export const MANIFOLD_NORMAL = 16;
export const MANIFOLD_DEPTH = 32;
export const MANIFOLD_PART = 36;
export const MANIFOLD_POINT_COUNT = 48;
export const MANIFOLD_POINTS = 64;

/** In a `CollideShapeResult`. */
export const RESULT_POINTS = 0;
export const RESULT_AXIS = 32;
export const RESULT_PART = 52;

/** In an `ObjectLayerPairFilterTable`: the address of its triangle of bits. */
export const PAIRS_TABLE = 16;

/** In `ContactSettings`. Restitution follows friction. */
export const SETTINGS_FRICTION = 0;
export const SETTINGS_IS_SENSOR = 24;

/** In `JoltSettings` and `JoltInterface`, whose bindings leave these out. */
export const SETTINGS_TEMP_SIZE = 12;
export const INTERFACE_JOBS = 4;

/** The low bits of a body's id are its index, and the rest tell the users of that index apart. */
export const INDEX_BITS = 23;
export const INDEX_MASK = 0x7fffff;

// Our own, shared with `assembly/listener.ts`.

/** In the listener, after its table of methods: whether to count all contacts, that count, and the log's length and capacity. */
export const LISTENER_COUNTING = 4;
export const LISTENER_CONTACTS = 8;
export const LISTENER_PAIRS = 20;
export const LISTENER_LOGGED = 12;
export const LISTENER_CAPACITY = 16;
/** Then the bodies that are at portals: their count, and for each its address and the portal's plane. */
export const LISTENER_OPENINGS = 24;
export const OPENING_BYTES = 20;
export const MOST_OPENINGS = 256;
export const LISTENER_LOG = LISTENER_OPENINGS + 4 + MOST_OPENINGS * OPENING_BYTES;
/** In metres: a surface this near a portal's plane is in it. And the cosine from which one faces the same way. */
export const FLUSH = 0.02;
export const PARALLEL = 0.7;

/** A logged contact: two ids, the closing speed, a point, and the normal from the first body to the second. */
export const RECORD_SPEED = 8;
export const RECORD_POINT = 12;
export const RECORD_NORMAL = 24;
export const RECORD_BYTES = 36;

/** What a body's user data points to: whether it reports, the inverse mass of what it gives way to, and its parts' materials. */
export const SURFACE_REPORTS = 0;
export const SURFACE_YIELDS = 4;
export const SURFACE_PART_MASK = 8;
export const SURFACE_PARTS = 12;
/** Friction, restitution, the rule for combining each, and a layer. */
export const PART_LAYER = 16;
export const PART_BYTES = 20;
