export const RIGID_BODIES = 'KHR_physics_rigid_bodies';
export const SHAPES = 'KHR_implicit_shapes';
/** What the shapes' extension was called until October 2024. */
export const OLD_SHAPES = 'KHR_collision_shapes';

/** In a node's extras: by component, the fields that are laid over what the extensions give. */
export const OWN_FIELDS = 'cyclorama';
/** In a node's extras: it only says to other readers what its parent's extras say to this one. */
export const STAND_IN = 'cycloramaStandIn';
