/* What LLVM is asked to do. gkc-llc and the stock tools both get it from here. */
#include "driver/back_end.h"

const char *const gk_opt_options[] = {
    "-nvptx-short-ptr",
    "-nvvm-reflect-add=__CUDA_PREC_SQRT=1",
    "-unroll-threshold=1200",
    "-scev-cheap-expansion-budget=16",
    NULL,
};

const char *const gk_llc_options[] = {
    "-trap-unreachable",
    "-debug-counter=slsr-counter=2000000000",
    NULL,
};

const char *gk_pass_list(int optimization) {
    if (optimization == 0)
        return "nvvm-reflect,always-inline,globaldce";
    return "nvvm-reflect,always-inline,cgscc(inline),globaldce,function(nvvm-intr-range,sroa,early-"
           "cse<memssa>,infer-address-spaces,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa("
           "loop-rotate,licm,indvars),loop(loop-unroll-full),loop-unroll<O3>,sroa,early-cse<memssa>"
           ",infer-alignment,instcombine<no-verify-fixpoint>,simplifycfg)";
}
