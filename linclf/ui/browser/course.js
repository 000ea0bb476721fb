export default renderCourse;
