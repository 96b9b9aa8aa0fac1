/** Returns a submit handler that prevents the page load and calls `run`. */
export function createSubmitHandler(run: () => unknown): (event: SubmitEvent) => void {
  return (event) => {
    event.preventDefault();
    run();
  };
}
