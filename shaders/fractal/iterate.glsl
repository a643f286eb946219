// What the iterating kernels share: where samples lie, the queue of unfinished ones, and their results.

layout(push_constant, std430) uniform Push { VkfIteratePush push; };
layout(constant_id = VKF_CONSTANT_BLOCK) const int BLOCK = 1;

BUFFER(2, queue, Queue, queue_texels, read_queue)

// In view heights from the center.
vec2 place_of(uint id) {
  uint pixel = divide(id, push.batch.per_pixel);
  vec2 corner = vec2(ivec2(pixel_in_tile(push.batch, pixel)) + ivec2(push.batch.x, push.batch.y));
  vec2 inside = params.subpixels[push.batch.first_subpixel + id - pixel * push.batch.per_pixel].xy;
  precise vec2 place = ((corner - vec2(params.half_width, params.half_height)) + inside) * params.pixel_pitch.xy;
  return place;
}

// An entry's first texel holds the id, a word for the kernel, and two readings; its last two hold
// the slopes. The two between are the kernel's.
uint entry_to_resume(uint index) {
  return push.queue_in + VKF_QUEUE_ENTRY_TEXELS * index;
}

uint claim_entries(uint count) {
  return push.queue_out + VKF_QUEUE_ENTRY_TEXELS * atomicAdd(queue[0].x, count);
}

Readings load_readings(uint entry) {
  uvec4 head = read_queue(entry);
  vec4 slopes = uintBitsToFloat(read_queue(entry + 3));
  return Readings(slopes.xy, slopes.zw, uintBitsToFloat(read_queue(entry + 4)), int(head.z), uintBitsToFloat(head.w));
}

// Stores are dear on a CPU, so these two write only the words that will be read.
void save_readings(uint entry, Readings readings) {
  if (SLOPES) {
    queue[entry].z = uint(readings.exponent);
    queue[entry + 3] = floatBitsToUint(vec4(readings.du, readings.dv));
  }
  if (SLOPES && MEMORY)
    queue[entry + 4] = floatBitsToUint(readings.memory);
  if (VISITS)
    queue[entry].w = floatBitsToUint(readings.measure);
}

void save_sample(uint id, uvec4 result) {
  uint at = push.batch.first_sample + id;
  samples[at].x = result.x;
  samples[at].y = result.y;
  if (MEASURE != VKF_MEASURE_NONE)
    samples[at].z = result.z;
  if (SLOPES)
    samples[at].w = result.w;
}

// One invocation speaks for its group: enough to size the next submission by.
void report_work(uint steps) {
  if (gl_LocalInvocationIndex == 0)
    atomicAdd(queue[0].y, steps);
}
