//go:build python

// The extension module fairkl._core. It turns Python objects into the values of
// request.h and back, and keeps the GIL and forked children out of Go.

#define Py_LIMITED_API 0x030B0000
#include <Python.h>

#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>

#include "_cgo_export.h"

enum { MAX_VALUES = 64 };

// A request, with what keeps it valid while the GIL is released.
typedef struct {
	request request; // first, so that a callback can get from it to the frame
	value values[MAX_VALUES];
	Py_buffer buffers[MAX_VALUES];
	int buffer_count;
	PyThreadState *thread;
	jmp_buf escape;
} frame;

// A forked child has the Go runtime's locks but not its threads, so it could wait for ever.
static bool forked;

static void note_fork(void) { forked = true; }

static PyObject *refuse_child(void) {
	PyErr_SetString(PyExc_RuntimeError,
		"fairkl: this process was forked after its parent had used fairkl, and the Go runtime does not survive a fork. "
		"Start workers with multiprocessing.get_context(\"spawn\"), or DataLoader(multiprocessing_context=\"spawn\"), "
		"or fork before the first call");
	return NULL;
}

static const char object_name[] = "fairkl object";

static void drop_object(PyObject *capsule) {
	if (!forked) {
		release((uintptr_t)PyCapsule_GetPointer(capsule, object_name));
	}
}

static bool read_array(frame *f, PyObject *array, value *v) {
	Py_buffer *buffer = &f->buffers[f->buffer_count];
	if (PyObject_GetBuffer(array, buffer, PyBUF_C_CONTIGUOUS) < 0) {
		return false;
	}
	f->buffer_count++;
	*v = (value){.kind = ARRAY, .data = buffer->buf, .size = buffer->len};
	v->rows = buffer->ndim > 0 ? buffer->shape[0] : 1;
	v->cols = buffer->ndim > 1 ? buffer->shape[1] : 1;
	return true;
}

// append adds an argument to the request. A tuple stands for its items.
static bool append(frame *f, PyObject *argument) {
	if (PyTuple_CheckExact(argument)) {
		for (Py_ssize_t i = 0, n = PyTuple_Size(argument); i < n; i++) {
			if (!append(f, PyTuple_GetItem(argument, i))) {
				return false;
			}
		}
		return true;
	}
	if (f->request.count == MAX_VALUES) {
		PyErr_Format(PyExc_ValueError, "fairkl: a call takes at most %d values", MAX_VALUES);
		return false;
	}
	value *v = &f->values[f->request.count++];
	if (PyUnicode_CheckExact(argument)) {
		Py_ssize_t size = 0;
		const char *text = PyUnicode_AsUTF8AndSize(argument, &size);
		*v = (value){.kind = NAME, .data = (void *)text, .size = size};
	} else if (PyBytes_CheckExact(argument)) {
		*v = (value){.kind = BYTES, .data = PyBytes_AsString(argument), .size = PyBytes_Size(argument)};
	} else if (PyFloat_CheckExact(argument)) {
		*v = (value){.kind = NUMBER, .number = PyFloat_AsDouble(argument)};
	} else if (PyLong_CheckExact(argument)) {
		*v = (value){.kind = INTEGER, .integer = PyLong_AsLongLong(argument)};
	} else if (PyCapsule_CheckExact(argument)) {
		*v = (value){.kind = OBJECT, .handle = (uintptr_t)PyCapsule_GetPointer(argument, object_name)};
	} else if (PyCallable_Check(argument)) {
		*v = (value){.kind = CALLABLE, .data = argument};
	} else {
		return read_array(f, argument, v);
	}
	return !PyErr_Occurred();
}

static void serve_without_gil(frame *f) {
	f->thread = PyEval_SaveThread();
	if (!setjmp(f->escape)) {
		serve(&f->request);
	}
	PyEval_RestoreThread(f->thread);
}

// resume_go ends a callback. If that has forked, the child jumps over the Go frames instead.
static bool resume_go(frame *f) {
	if (forked && !PyErr_Occurred()) {
		refuse_child();
	}
	bool ok = !PyErr_Occurred();
	f->thread = PyEval_SaveThread();
	if (forked) {
		longjmp(f->escape, 1);
	}
	return ok;
}

bool run_callable(request *r, void *callable) {
	frame *f = (frame *)r;
	PyEval_RestoreThread(f->thread);
	Py_DecRef(PyObject_CallNoArgs(callable));
	return resume_go(f);
}

bool run_signal_handlers(request *r) {
	frame *f = (frame *)r;
	PyEval_RestoreThread(f->thread);
	PyErr_CheckSignals();
	return resume_go(f);
}

static PyObject *answer(const request *r) {
	enum { USER_CODE = 3 }; // above _bridge.py and the public function
	if (PyErr_Occurred()) {
		return NULL;
	}
	switch (r->outcome) {
	case VALUE_ERROR:
		return PyErr_Format(PyExc_ValueError, "%s", r->message);
	case MEMORY_ERROR:
		return PyErr_Format(PyExc_MemoryError, "%s", r->message);
	case INTERNAL_ERROR:
		return PyErr_Format(PyExc_SystemError, "%s", r->message);
	case WARNING:
		if (PyErr_WarnEx(PyExc_RuntimeWarning, r->message, USER_CODE) < 0) {
			return NULL;
		}
		break;
	case SUCCESS:
		break;
	}
	switch (r->result.kind) {
	case NUMBER:
		return PyFloat_FromDouble(r->result.number);
	case BYTES:
		return PyBytes_FromStringAndSize(r->result.data, r->result.size);
	case OBJECT:
		return PyCapsule_New((void *)r->result.handle, object_name, drop_object);
	default:
		return Py_NewRef(Py_None); // Py_RETURN_NONE from newer headers would corrupt 3.11's count
	}
}

// call(itemsize, name, *arguments) runs one of the functions in functions.go.
static PyObject *call(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count) {
	if (forked) {
		return refuse_child();
	}
	frame f;
	f.request = (request){.single = count > 0 && PyLong_AsLong(arguments[0]) == sizeof(float), .values = f.values};
	f.buffer_count = 0;
	bool ok = true;
	for (Py_ssize_t i = 1; ok && i < count; i++) {
		ok = append(&f, arguments[i]);
	}
	if (ok) {
		serve_without_gil(&f);
	}
	PyObject *result = answer(&f.request);
	free(f.request.message);
	free(f.request.result.data);
	while (f.buffer_count > 0) {
		PyBuffer_Release(&f.buffers[--f.buffer_count]);
	}
	return result;
}

static PyMethodDef methods[] = {{"call", (PyCFunction)(void (*)(void))call, METH_FASTCALL, NULL}, {0}};

static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "fairkl._core", .m_methods = methods};

PyMODINIT_FUNC PyInit__core(void) {
	return pthread_atfork(NULL, NULL, note_fork) ? PyErr_NoMemory() : PyModuleDef_Init(&module);
}
