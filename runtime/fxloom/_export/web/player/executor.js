// Runs a task's passes, but for those whose inputs are as they were. It knows no node.

class Executor {
	/** @type {Map<Pass | Picture, {key: unknown, textures: Texture[]}>} */
	#made = new Map();

	/** @param {WebGL2RenderingContext} gl @param {Effect} effect @param {Assets} assets */
	constructor(gl, effect, assets) {
		if (!gl.getExtension("EXT_color_buffer_float")) {
			throw new Error("This browser cannot draw to floating-point textures, which the effect needs.");
		}
		this.filtersFloats = !!gl.getExtension("OES_texture_float_linear");
		this.blendsFloats = !!gl.getExtension("EXT_float_blend");
		this.effect = effect;
		this.drawer = new Drawer(gl, effect, assets);
		this.pool = new Textures(gl);
		this.nothing = this.pool.acquire([1, 1], "rgba8");
	}

	/** Where a phone cannot filter or blend 32-bit floats, it gets 16.
	 * @param {string} name @param {Format} format @returns {Format} */
	#fitted(name, format, blended = false) {
		const unable = (blended && !this.blendsFloats) || (!this.filtersFloats && this.effect.filtered.includes(name));
		return unable && /32f|16$/.test(format) ? "rgba16f" : format;
	}

	/** @param {Pass | Picture} maker @param {unknown} key @param {() => Texture[]} make */
	#cached(maker, key, make) {
		let made = this.#made.get(maker);
		if (!made || made.key !== key) {
			for (const texture of made?.textures ?? []) texture.holds--;
			this.#made.delete(maker);
			made = { key, textures: make() };
			this.#made.set(maker, made);
		}
		return made.textures;
	}

	/** It is uploaded again when `key` changes.
	 * @param {Picture} picture @param {unknown} key @param {Size} size
	 * @param {Uint8Array | Float32Array | TexImageSource} pixels */
	picture(picture, key, size, pixels) {
		const foreign = !ArrayBuffer.isView(pixels);
		const bytes = foreign && picture.decoded ? "srgb8" : "rgba8";
		const format = pixels instanceof Float32Array ? this.#fitted(picture.name, "rgba32f") : bytes;
		return this.#cached(picture, key, () => [this.pool.upload(size, format, pixels, picture.profiled)])[0];
	}

	/** The numbers stored in a box of a texture. @param {Texture} texture @param {[...Size, ...Size]} box */
	read(texture, box) {
		const { gl } = this.drawer;
		const floats = texture.format.endsWith("f");
		const pixels = new (floats ? Float32Array : Uint8Array)(4 * box[2] * box[3]);
		this.drawer.attach([texture]);
		gl.readPixels(...box, gl.RGBA, floats ? gl.FLOAT : gl.UNSIGNED_BYTE, pixels);
		return pixels;
	}

	/** Each root, as numbers or as a texture that the caller now holds.
	 * @param {Task} task @param {Inputs} inputs @param {Map<string, Texture>} given */
	run(task, inputs, given) {
		const textures = new Map(given);
		/** @param {string} name */
		const textureOf = (name) => textures.get(name) ?? this.nothing;
		/** @type {Fetch} */
		const fetch = (name, x, y) => {
			const texture = textureOf(name);
			if (!(x >= 0 && x < texture.size[0] && y >= 0 && y < texture.size[1])) return [0, 0, 0, 0];
			const pixel = this.read(texture, [x | 0, y | 0, 1, 1]);
			return Array.from(pixel, (sample) => (pixel instanceof Float32Array ? sample : sample / 255));
		};
		const lists = task.run(inputs, fetch, task.names);
		for (const job of this.#jobs(task, lists)) {
			const key = JSON.stringify([
				[job.size, job.clear, job.repeat, textureOf(job.start).content],
				job.draws.map(({ draw, count, images, uniforms }) => {
					return [job.pass.draws.indexOf(draw), count, images.map((name) => textureOf(name).content), uniforms.join()];
				}),
			]);
			const made = this.#cached(job.pass, key, () => this.#draw(job, textureOf));
			for (const [at, name] of job.pass.targets.entries()) textures.set(name, made[at]);
		}
		return lists.slice(0, task.roots).map((root) => {
			if (typeof root[0] !== "string") return /** @type {number[]} */ (root);
			textureOf(root[0]).holds++;
			return textureOf(root[0]);
		});
	}

	/** The passes that the present values call for, in order. @param {Task} task @param {ReturnType<Task["run"]>} lists */
	#jobs(task, lists) {
		const { passes, limits } = this.effect;
		const wanted = new Set(lists.slice(0, task.roots).map((root) => root[0]));
		/** @type {Job[]} */
		const jobs = [];
		for (const [index, at] of task.passes) {
			const pass = passes[index];
			const [width, height, red, green, blue, alpha, repeat, start] = lists[at];
			if (width < 1 || height < 1 || !pass.targets.some((name) => wanted.has(name))) continue;
			const draws = pass.draws.flatMap((draw, n) => {
				const [count, ...images] = lists[at + 1 + 2 * n];
				return count > 0 ? [{ draw, count, images, uniforms: lists[at + 2 + 2 * n] }] : [];
			});
			let triangles = 0;
			for (const { draw, count } of draws) triangles += count * (this.drawer.meshes[draw.mesh ?? -1]?.corners / 3 || 1);
			if (repeat > limits.repeat || triangles > limits.triangles) {
				throw new Error(
					`“${pass.node}” is past the limit of ${limits.triangles} triangles or ${limits.repeat} repeats.`,
				);
			}
			for (const name of [start, ...draws.flatMap(({ images }) => images)]) wanted.add(name);
			jobs.push({ pass, size: [width, height], clear: [red, green, blue, alpha], repeat, start, draws });
		}
		return jobs.reverse();
	}

	/** @param {Job} job @param {(name: string) => Texture} textureOf */
	#draw(job, textureOf) {
		const { targets, formats, draws } = job.pass;
		const blended = draws.some(({ blend }) => blend !== "replace");
		const depth = draws.some((draw) => draw.depth !== "off") ? this.pool.acquire(job.size, "depth") : undefined;
		/** @type {Texture[]} */
		let last = [];
		for (let iteration = 0; iteration < Math.max(job.repeat, 1); iteration++) {
			const next = targets.map((name, at) => this.pool.acquire(job.size, this.#fitted(name, formats[at], blended)));
			const previous = last[0] ?? textureOf(job.start);
			this.drawer.attach(next, depth);
			this.drawer.draw(job, (name) => (name === "previous" ? previous : textureOf(name)), iteration);
			for (const texture of last) texture.holds--;
			last = next;
		}
		if (depth) depth.holds--;
		if (formats[0] === "mipmapped16f") this.drawer.makeMipmaps(last[0]);
		return last;
	}

	dispose() {
		this.drawer.dispose();
		this.pool.dispose();
	}
}
