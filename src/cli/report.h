/* What a report of a fault should say about the machine. */
#pragma once

#include "gpu/gpu.h"

/* Prints the system, the GIMPs and `devices`, an array of VkfDeviceInfo. It is not translated. */
void vkf_report_machine(const GArray *devices);
