cmake_minimum_required(VERSION 3.20)
project(languagerefer_ros)

option(INSTALL_PYTHON_SOURCE "Off where pip has already installed the source" ON)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB interfaces RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS
  msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES geometry_msgs std_msgs)

# Launched nodes use the virtual environment that was active during the build, where torch is.
if(DEFINED ENV{VIRTUAL_ENV})
  set(INTERPRETER "$ENV{VIRTUAL_ENV}/bin/python3")
  set(TEST_INTERPRETER "${INTERPRETER}")
else()
  set(INTERPRETER "/usr/bin/env python3")
endif()
function(add_program NAME MODULE FUNCTION)
  # Executable already here, since --symlink-install links to this file.
  configure_file(cmake/program.py.in "scripts/${NAME}" @ONLY FILE_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  install(PROGRAMS "${PROJECT_BINARY_DIR}/scripts/${NAME}" DESTINATION lib/${PROJECT_NAME})
endfunction()
add_program(languagerefer cli.main main)
foreach(node labeler_node grounder_node navigator_node voice_node segment_node detector_node
    simulator_node)
  add_program(${node} nodes.main ${node})
endforeach()
install(PROGRAMS examples/publish_room.py examples/yolo_ros_adapter.py
  DESTINATION lib/${PROJECT_NAME})
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)

if(BUILD_TESTING)
  # Those that need neither a download nor a tool of ours. `make test` runs them all.
  find_package(ament_cmake_pytest REQUIRED)
  foreach(part navigation pipeline/driving/test_motion.py
      pipeline/camera/test_segmentation.py messages/test_transforms.py messages/test_clouds.py)
    string(MAKE_C_IDENTIFIER "${part}" name)
    ament_add_pytest_test(${name} test/${part} PYTHON_EXECUTABLE "${TEST_INTERPRETER}"
      APPEND_ENV PYTHONPATH=${PROJECT_SOURCE_DIR} TIMEOUT 300)
  endforeach()
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()

# ament_python_install_package would clash with the generated interfaces. Their empty __init__.py
# must give way to ours, which an install would skip if the two had one time stamp.
# --symlink-install replaces it by itself, and makes its links before this would run.
ament_get_python_install_dir(python_dir)
if(NOT AMENT_CMAKE_SYMLINK_INSTALL)
  install(CODE "file(REMOVE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${python_dir}/${PROJECT_NAME}/__init__.py\")")
endif()
if(INSTALL_PYTHON_SOURCE)
  install(DIRECTORY ${PROJECT_NAME} DESTINATION "${python_dir}" PATTERN __pycache__ EXCLUDE)
endif()
