// Twin of samples/histogram.gir.
gpu.module @counting {
  gpu.func @histogram(%data: !llvm.ptr {llvm.noalias, llvm.readonly}, %bins: !llvm.ptr, %n: i32)
      workgroup(%counts: memref<256xi32, #gpu.address_space<workgroup>>)
      kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %threads = arith.constant 256 : i32
    %bin = gpu.thread_id x
    memref.store %zero, %counts[%bin] : memref<256xi32, #gpu.address_space<workgroup>>
    gpu.barrier

    %position = gpu.global_id x
    %first = arith.index_castui %position : index to i32
    %grid = gpu.grid_dim x
    %blocks = arith.index_castui %grid : index to i32
    %stride = arith.muli %blocks, %threads : i32
    scf.for unsigned %i = %first to %n step %stride : i32 {
      %wide = arith.extui %i : i32 to i64
      %address = llvm.getelementptr %data[%wide] : (!llvm.ptr, i64) -> !llvm.ptr, i8
      %byte = llvm.load %address : !llvm.ptr -> i8
      %slot = arith.index_castui %byte : i8 to index
      %seen = memref.atomic_rmw addi %one, %counts[%slot]
          : (i32, memref<256xi32, #gpu.address_space<workgroup>>) -> i32
    }
    gpu.barrier

    %count = memref.load %counts[%bin] : memref<256xi32, #gpu.address_space<workgroup>>
    %occurs = arith.cmpi ne, %count, %zero : i32
    scf.if %occurs {
      %offset = arith.index_castui %bin : index to i64
      %target = llvm.getelementptr %bins[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, i32
      %old = llvm.atomicrmw add %target, %count syncscope("device") monotonic : !llvm.ptr, i32
    }
    gpu.return
  }
}
