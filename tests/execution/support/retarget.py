"""Turns LLVM IR for a GPU into IR for the host, to be linked with runtime.c and library.c.

Address spaces stay, since the host treats them all as its one memory.
"""

import re

PARAMETER_BYTES = 256

REWRITES = [
    (r"^target .*", ""),
    (r'"target-(cpu|features)"="[^"]*"', '"retargeted"'),
    (r" ptx_kernel | immarg", " "),
    (r"external (.*addrspace\(3\) global) \[0 x i8\]", r"\1 [4096 x i8] undef"),
    (r"externally_initialized constant", "externally_initialized global"),
    (r"@vprintf\b", "@device_vprintf"),
    (r"@llvm\.nvvm\.sqrt\.rn\.f\b", "@sqrtf"),
    (r"@llvm\.nvvm\.rsqrt\.approx\.f\b", "@rsqrtf"),
    (r"@llvm\.nvvm\.ex2\.approx\.f(32)?\b", "@exp2f"),
    (r"@__nv_(fast_)?(?=\w)", "@"),
    (r'(?:tail )?call (\w+) asm "mov\.b[^(]*\((.*)\).*', r"bitcast \2 to \1"),
    # The host would go through f32 and round twice, where the GPU has an instruction.
    (r"@llvm\.fma\.f16\b", "@fused_f16"),
]
# Likewise, but without these instructions the GPU rounds twice too.
REWRITES_FROM = {
    80: (r"@llvm\.fma\.bf16\b", "@fused_bf16"),
    90: (r'^  %([\w.$]+) = ([su]itofp .*) to bfloat$',
         r"  %exact.\1 = \2 to x86_fp80\n  %\1 = fptrunc x86_fp80 %exact.\1 to bfloat"),
}


def split_parameters(text: str) -> list[str]:
    """The parameters up to the parenthesis that closes their list."""
    parameters = [""]
    depth = 0
    for character in text:
        depth += (character in "([{<") - (character in ")]}>")
        if depth < 0:
            break
        if character == "," and depth == 0:
            parameters.append("")
        else:
            parameters[-1] += character
    return [parameter.strip() for parameter in parameters if parameter]


def launcher(kernel: str, parameters: list[str]) -> str:
    """A function that finds each parameter in a slot of its own, and calls the kernel."""
    lines = [f"define void @launch.{kernel}(ptr %slots) {{"]
    arguments = []
    for i, parameter in enumerate(parameters):
        lines.append(f"%slot{i} = getelementptr i8, ptr %slots, i64 {i * PARAMETER_BYTES}")
        if "byval" in parameter:
            arguments.append(f"{parameter.rpartition(' ')[0]} %slot{i}")
        else:
            space = re.match(r"ptr addrspace\(\d\)", parameter)
            passed = space[0] if space else parameter.split()[0]
            lines.append(f"%value{i} = load {passed}, ptr %slot{i}")
            arguments.append(f"{passed} %value{i}")
    return "\n".join([*lines, f"call void @{kernel}({', '.join(arguments)})", "ret void }\n"])


def without_repeated_declarations(text: str) -> str:
    """Several functions of the GPU may have become the same function of the host."""
    pattern = re.compile(r"^declare [^@]*@([^(]*).*", re.MULTILINE)
    declarations = {found[1]: found[0] for found in pattern.finditer(text)}
    return "\n".join([pattern.sub("", text), *declarations.values(), ""])


def retarget(text: str, capability: int) -> str:
    """`text` is as LLVM prints it, with no arithmetic on vectors."""
    kernels = re.findall(r"^define .*ptx_kernel void @(\w+)\((.*)", text, re.MULTILINE)
    later = [rewrite for first, rewrite in REWRITES_FROM.items() if capability >= first]
    for pattern, replacement in REWRITES + later:
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    text = re.sub(r"@llvm\.(nvvm[\w.]*)", lambda found: "@" + found[1].replace(".", "_"), text)
    launchers = [launcher(kernel, split_parameters(rest)) for kernel, rest in kernels]
    return "".join([without_repeated_declarations(text), *launchers])
