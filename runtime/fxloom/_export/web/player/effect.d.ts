// What an export gives the player. Names may be any text, so they key pairs and never objects.

// An export's own declarations make these three exact.
type Values = Record<string, unknown>;
type PictureName = string;
type PaletteName = string;

type Size = [number, number];
type Inputs = Map<string, number[]>;
type Fetch = (picture: string, x: number, y: number) => number[];
type Format = "rgba32f" | "rgba16f" | "mipmapped16f" | "rgba16" | "rgba8" | "rg32f" | "r32f" | "r8" | "srgb8" | "depth";

interface Effect {
	size: Size;
	/** The picture whose size the canvas takes. */
	sizer: string | null;
	padding: Size;
	/** The padding that a picture needs if it reaches every edge. Null if any picture takes `padding`. */
	room: Size | null;
	duration: number;
	stepRate: number;
	pixelArt: boolean;
	moves: boolean;
	limits: { steps: number; repeat: number; triangles: number; maskAspect: number };
	controls: string[];
	values: [string, number[]][];
	parameters: EffectParameter[];
	palettes: [string, [string, unknown][]][];
	states: string[];
	passes: Pass[];
	shaders: string[];
	meshes: { triangles: string; attributes: [width: number, packed: string][] }[];
	/** The images that are read with a linear filter. */
	filtered: string[];
	pictures: Picture[];
	/** One for each state. */
	starts: Task[];
	step: Task;
	frame: Task;
	/** Pairs of pictures that must have one aspect ratio. */
	masks: [source: string, mask: string][];
	/** What to draw once a picture is replaced that some sample was made for. */
	withoutSamples: {
		/** The pictures that samples were made for. */
		owners: string[];
		/** Each sample's picture, if it is live, and what to say until that is given. */
		leftOut: [picture: string | null, notice: string][];
		/** A picture with no frames keeps those that it had. */
		program: Partial<Effect>;
	} | null;
}

interface EffectParameter extends Parameter {
	input: string;
	switch: string | null;
}

interface Picture {
	name: string;
	size: Size;
	/** False for a blank or a single pixel, which fits any aspect ratio. */
	shaped: boolean;
	/** Whether a colour profile counts. */
	profiled: boolean;
	/** Whether shaders take it for linear light, so that an 8-bit picture in its place must be decoded. */
	decoded: boolean;
	times: number[];
	slack: number;
	frames: [sampleBytes: number, packed: string][];
}

interface Pass {
	node: string;
	targets: string[];
	formats: Format[];
	draws: Draw[];
}

interface Draw {
	vertex: number;
	fragment: number;
	samplers: ["linear" | "nearest" | "mipmap", "clamp" | "repeat" | "mirror"][];
	mesh: number | null;
	blend: "replace" | "over" | "add" | "multiply" | "min" | "max";
	depth: "off" | "test" | "write";
	cull: "none" | "back" | "front";
}

/**
 * `run` gives a list for each root. Then, for each pass, come its width, height, clear colour, repeats and
 * start image; and two lists for each draw: its count with its images, and its uniforms.
 */
interface Task {
	roots: number;
	/** From the last to the first: the pass's index, and that of its first list. */
	passes: [number, number][];
	names: string[];
	// biome-ignore lint/suspicious/noExplicitAny: the lists mix numbers with the names of images.
	run: (inputs: Inputs, fetch: Fetch, names: string[]) => any[][];
}

interface Texture {
	handle: WebGLTexture;
	size: Size;
	format: Format;
	/** A new number whenever its pixels are new. */
	content: number;
	holds: number;
}

interface Program {
	program: WebGLProgram;
	uniforms: WebGLUniformLocation | null;
	iteration: WebGLUniformLocation | null;
}

interface Job {
	pass: Pass;
	size: Size;
	clear: number[];
	repeat: number;
	start: string;
	draws: { draw: Draw; count: number; images: string[]; uniforms: number[] }[];
}

interface Assets {
	meshes: { triangles: Uint8Array; attributes: { width: number; bytes: Uint8Array }[] }[];
	frames: Map<string, (Uint8Array | Float32Array)[]>;
}
