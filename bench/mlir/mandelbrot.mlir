// Twin of samples/mandelbrot.gir.
gpu.module @fractal {
  gpu.func @mandelbrot(%image: !llvm.ptr, %width: i32, %height: i32, %left: f32, %top: f32,
                       %spacing: f32, %limit: i32)
      kernel attributes {known_block_size = array<i32: 16, 16, 1>} {
    %x = gpu.global_id x
    %y = gpu.global_id y
    %column = arith.index_castui %x : index to i32
    %row = arith.index_castui %y : index to i32
    %in_width = arith.cmpi ult, %column, %width : i32
    %in_height = arith.cmpi ult, %row, %height : i32
    %inside = arith.andi %in_width, %in_height : i1
    scf.if %inside {
      %none = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %origin = arith.constant 0.0 : f32
      %four = arith.constant 4.0 : f32
      %across = arith.uitofp %column : i32 to f32
      %down = arith.uitofp %row : i32 to f32
      %c_real = llvm.intr.fma(%across, %spacing, %left) : (f32, f32, f32) -> f32
      %c_imaginary = llvm.intr.fma(%down, %spacing, %top) : (f32, f32, f32) -> f32

      %last:3 = scf.while (%count = %none, %real = %origin, %imaginary = %origin)
          : (i32, f32, f32) -> (i32, f32, f32) {
        %real_square = arith.mulf %real, %real fastmath<contract> : f32
        %imaginary_square = arith.mulf %imaginary, %imaginary fastmath<contract> : f32
        %norm = arith.addf %real_square, %imaginary_square fastmath<contract> : f32
        %bounded = arith.cmpf ole, %norm, %four : f32
        %early = arith.cmpi ult, %count, %limit : i32
        %more = arith.andi %bounded, %early : i1
        scf.condition(%more) %count, %real, %imaginary : i32, f32, f32
      } do {
      ^body(%count: i32, %real: f32, %imaginary: f32):
        %real_square = arith.mulf %real, %real fastmath<contract> : f32
        %imaginary_square = arith.mulf %imaginary, %imaginary fastmath<contract> : f32
        %difference = arith.subf %real_square, %imaginary_square fastmath<contract> : f32
        %next_real = arith.addf %difference, %c_real fastmath<contract> : f32
        %twice = arith.addf %real, %real fastmath<contract> : f32
        %next_imaginary = llvm.intr.fma(%twice, %imaginary, %c_imaginary) : (f32, f32, f32) -> f32
        %next_count = arith.addi %count, %one : i32
        scf.yield %next_count, %next_real, %next_imaginary : i32, f32, f32
      }

      %start = arith.muli %row, %width : i32
      %pixel = arith.addi %start, %column : i32
      %wide = arith.extui %pixel : i32 to i64
      %address = llvm.getelementptr %image[%wide] : (!llvm.ptr, i64) -> !llvm.ptr, i32
      llvm.store %last#0, %address : i32, !llvm.ptr
    }
    gpu.return
  }
}
