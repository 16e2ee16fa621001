// Options have the names, units and defaults of a recipe's fields: metres, seconds and degrees.

/** Two or three numbers: an array, a typed array, or one of three.js's vectors. */
export type Point = Iterable<number>;

/** Triangles, counter-clockwise seen from the front. */
export interface MeshInput {
  /** x, y and z for each vertex */
  positions: ArrayLike<number>;
  /** The vertex at each corner; by default, one each */
  indices?: ArrayLike<number> | null;
  /** u and v for each vertex. Cloth's threads run along them. */
  uvs?: ArrayLike<number> | null;
  /** Three or four numbers for each vertex */
  colors?: ArrayLike<number> | null;
  /** From 0 to 1 for each vertex: how far it is held back from sculpting */
  mask?: ArrayLike<number> | null;
}

export interface Mesh {
  positions: Float64Array;
  indices: Uint32Array;
  uvs?: Float32Array;
  colors?: Float32Array;
  mask?: Float64Array;
}

/** Counted in an array's numbers, as three.js's `addUpdateRange` wants it. */
export interface Range {
  start: number;
  count: number;
}

export interface Changes<Arrays> {
  /** The same ones at each update, until they are `replaced`. Do not write to them. */
  arrays: Arrays;
  /** For each array, what this update wrote, in order */
  ranges: { [Name in keyof Arrays]: Range[] };
  /** The arrays are new, as at first and when dynamic detail outgrows them. The old are emptied. */
  replaced: boolean;
}

export interface ClothArrays {
  positions: Float32Array;
  normals: Float32Array;
}

/** Vertices and triangles keep their numbers. Removed triangles and spare room are (0, 0, 0). */
export interface SculptureArrays extends ClothArrays {
  indices: Uint32Array;
  mask: Float32Array;
  uvs?: Float32Array;
  colors?: Float32Array;
}

/** A place on a surface, in the world. */
export interface Hit {
  position: [number, number, number];
  /** Of the triangle's front */
  normal: [number, number, number];
  distance: number;
  /** Its number among the triangles of `update()` */
  triangle: number;
}

export type Brush =
  | 'draw' | 'inflate' | 'flatten' | 'clay' | 'smooth' | 'pinch' | 'crease' | 'grab' | 'mask'
  | 'clay_strips' | 'scrape' | 'fill' | 'snake_hook' | 'smooth_volume';

export interface Camera {
  position: Point;
  /** The point in the middle of the picture; the origin by default */
  target?: Point;
  up?: Point;
  /** The vertical field of view; 35 by default */
  fov?: number;
  /** Use parallel rays, with the same height at the target */
  orthographic?: boolean;
}

export interface BrushOptions {
  /** `draw` by default */
  brush?: Brush;
  /** The brush's reach; this or `pixel_radius` is needed */
  radius?: number;
  /** How much each dab does, from 0 to 10; 0.5 by default */
  strength?: number;
  /** Dig in place of building, or unmask */
  invert?: boolean;
  /** The mesh's axes to mirror in */
  symmetry?: 'none' | 'x' | 'y' | 'z' | 'xy' | 'xz' | 'yz' | 'xyz';
  /** Copies around `radial_axis`, in all */
  radial?: number;
  radial_axis?: 'x' | 'y' | 'z';
  /** The longest edge under the brush; turns dynamic detail on */
  detail?: number;
  /** With a camera, in place of `radius` */
  pixel_radius?: number;
  /** With a camera, in place of `detail` */
  pixel_detail?: number;
  /** Whether pressure scales strength, as it does by default, or [pressure, effect] points */
  pressure_strength?: boolean | Point[];
  /** Whether pressure scales the radius, or [pressure, effect] points */
  pressure_size?: boolean | Point[];
  /** Travel between dabs, in radii; 0.25 by default */
  spacing?: number;
  /** How far the brush trails the pointer, in the points' units */
  stabiliser?: number;
  /** An image whose brightness shapes each dab: RGBA bytes, as in an ImageData */
  alpha?: { width: number; height: number; data: ArrayLike<number> };
  /** Spare what faces away from the camera, or from the dab */
  front_faces_only?: boolean;
  /** Spare what is not joined to the dab's centre within its reach */
  connected_only?: boolean;
  /** The view that pixels are measured in */
  camera?: Camera;
  /** The width and height of the camera's picture; [1280, 720] by default */
  size?: Point;
}

/** Give one of `dabs`, `path` and `screen`. A point may end in a pressure from 0 to 1. */
export interface StrokeOptions extends BrushOptions {
  /** The exact centre of each dab, in the world */
  dabs?: Point[];
  /** World points; dabs follow the line through them, on the surface */
  path?: Point[];
  /** Pixels of the camera's picture, from its top left */
  screen?: Point[];
  /** How far `grab` moves its one dab */
  delta?: Point;
  /** Curve through the points of `path` or `screen` */
  smooth?: boolean;
}

/** A stroke in progress. Ending or cancelling one that is over does nothing. */
export interface Stroke {
  /** The first point is the press. If the engine refuses a dab, the stroke is cancelled. */
  moveTo(point: Point, pressure?: number): void;
  /** Makes it one step of history. */
  end(): void;
  /** Restores the mesh from before it. */
  cancel(): void;
}

export type FabricPreset = 'silk' | 'cotton' | 'wool' | 'denim' | 'leather';

/** Figures from a data sheet, in place of a preset's or of the defaults. */
export interface FabricFigures {
  preset?: FabricPreset;
  /** kg/m² */
  density?: number;
  /** Flexural rigidity, N·m */
  bending?: number;
  /** The gap that cloth keeps from cloth and from colliders */
  thickness?: number;
  /** Coulomb's coefficient */
  friction?: number;
  /** Stiffness along the threads, N/m */
  stretch?: number;
  /** Stiffness on the bias, N/m */
  shear?: number;
}

export type Fabric = FabricPreset | FabricFigures;

/** `friction` is in place of the fabric's. */
export type Collider = { friction?: number } & (
  | { sphere: { center: Point; radius: number } }
  | { capsule: { from: Point; to: Point; radius: number } }
  | { plane: { point: Point; normal: Point } }
  | { mesh: MeshInput }
);

/** Some of a cloth's vertices. `mask` takes those whose mask is at least that. */
export type Region =
  | { vertices: Iterable<number> }
  | { box: { min: Point; max: Point } }
  | { sphere: { center: Point; radius: number } }
  | { mask: number };

export interface Conditions {
  fabric?: Fabric;
  /** [0, -9.81, 0] by default */
  gravity?: Point;
  /** How quickly the air slows the cloth, 1/s; 1 by default */
  drag?: number;
  /** The air's velocity, or its speed towards −Z */
  wind?: Point | number;
  /** How much the wind varies, from 0 to 1; 0.3 by default */
  gusts?: number;
}

export interface ClothOptions extends Conditions {
  /** The vertices that are held */
  pins?: Region | Iterable<number | Region>;
  /** The direction of the warp threads; by default along u, or else along the mesh's edges */
  warp?: Point | 'auto';
  /** What the cloth lands on */
  colliders?: Collider[];
  /** Borders that are drawn together, and stay so */
  sew?: { from: Region | Iterable<number>; to: Region | Iterable<number> }[];
  /** Keep cloth from passing through cloth, as it does by default */
  self_collision?: boolean;
  /** At the start */
  velocity?: Point;
  /** 60 by default */
  fps?: number;
  /** In a frame; by default the solver chooses */
  substeps?: number;
}

export interface ClothChange extends Conditions {
  /** Vertices to hold where they are */
  pin?: Iterable<number>;
  /** Vertices to let go */
  unpin?: Iterable<number>;
}

export interface ClothStatus {
  frames: number;
  seconds: number;
  /** How many the last frame took */
  substeps: number;
  /** For half a second, no vertex has moved by a thousandth of the cloth's size. */
  at_rest: boolean;
  /** How far the threads are from their rest lengths on average, as a share of those */
  stretch: number;
  /** The same at the 99th percentile */
  stretch_p99: number;
}
