//! The OpenGL 4.5 functions that glow does not provide.

use std::ffi::{CStr, c_void};

macro_rules! declare_functions {
    ($($field:ident = $name:literal($($parameter:ty),*);)*) => {
        pub struct RawFunctions { $(pub $field: unsafe extern "system" fn($($parameter),*),)* }

        impl RawFunctions {
            /// # Safety
            /// `loader` must return the function pointers of an OpenGL 4.5 context, or null.
            pub unsafe fn load(loader: impl Fn(&CStr) -> *const c_void) -> Option<Self> {
                // SAFETY: each signature matches the specification, and a null pointer becomes `None`.
                Some(Self { $($field: unsafe {
                    let address = loader($name);
                    std::mem::transmute::<*const c_void, Option<unsafe extern "system" fn($($parameter),*)>>(address)
                }?,)* })
            }
        }
    };
}

declare_functions! {
    clear_tex_image = c"glClearTexImage"(u32, i32, u32, u32, *const c_void);
    clear_named_buffer_data = c"glClearNamedBufferData"(u32, u32, u32, u32, *const c_void);
    texture_storage_1d = c"glTextureStorage1D"(u32, i32, u32, i32);
    texture_sub_image_1d = c"glTextureSubImage1D"(u32, i32, i32, i32, u32, u32, *const c_void);
    get_texture_sub_image = c"glGetTextureSubImage"(u32, i32, i32, i32, i32, i32, i32, i32, u32, u32, i32, *mut c_void);
    named_framebuffer_parameter = c"glNamedFramebufferParameteri"(u32, u32, i32);
    get_debug_message_log = c"glGetDebugMessageLog"(
        u32, i32, *mut u32, *mut u32, *mut u32, *mut u32, *mut i32, *mut u8
    );
    get_program_resource_iv = c"glGetProgramResourceiv"(u32, u32, u32, i32, *const u32, i32, *mut i32, *mut i32);
    get_program_interface_iv = c"glGetProgramInterfaceiv"(u32, u32, u32, *mut i32);
    get_named_buffer_sub_data = c"glGetNamedBufferSubData"(u32, isize, isize, *mut c_void);
    copy_named_buffer_sub_data = c"glCopyNamedBufferSubData"(u32, u32, isize, isize, isize);
    texture_barrier = c"glTextureBarrier"();
    get_program_iv = c"glGetProgramiv"(u32, u32, *mut i32);
}
