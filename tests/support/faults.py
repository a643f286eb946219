"""Environments for the layer in fault-layer.c."""


def with_fault(fault):
    return {"VK_INSTANCE_LAYERS": "VK_LAYER_VKF_fault:VK_LAYER_KHRONOS_validation", "VKF_FAULT": fault}


def disguised(kind):
    return {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation:VK_LAYER_VKF_fault", "VKF_DISGUISE": kind}
