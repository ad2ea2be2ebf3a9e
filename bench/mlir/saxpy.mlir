// Twin of samples/saxpy.gir.
gpu.module @blas {
  gpu.func @saxpy(%a: f32, %x: !llvm.ptr {llvm.noalias, llvm.readonly}, %y: !llvm.ptr, %n: i32)
      kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
    %position = gpu.global_id x
    %narrow = arith.index_castui %position : index to i32
    %inside = arith.cmpi ult, %narrow, %n : i32
    scf.if %inside {
      %i = arith.extui %narrow : i32 to i64
      %x_address = llvm.getelementptr %x[%i] : (!llvm.ptr, i64) -> !llvm.ptr, f32
      %y_address = llvm.getelementptr %y[%i] : (!llvm.ptr, i64) -> !llvm.ptr, f32
      %xi = llvm.load %x_address : !llvm.ptr -> f32
      %yi = llvm.load %y_address : !llvm.ptr -> f32
      // math.fma would become a call into libdevice, which takes time to link.
      %r = llvm.intr.fma(%a, %xi, %yi) : (f32, f32, f32) -> f32
      llvm.store %r, %y_address : f32, !llvm.ptr
    }
    gpu.return
  }
}
